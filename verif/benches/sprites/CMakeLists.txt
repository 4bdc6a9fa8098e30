playtest_design(sprites
  DECLARATION "${PROJECT_SOURCE_DIR}/rtl/sprites/design.toml"
  PLAN "${PROJECT_SOURCE_DIR}/coverage/sprites/plan.toml"
  BUGS bugs.toml)

playtest_model(SpriteCompositor DESIGN sprites TOP sprite_compositor)
playtest_model(SmallEngine DESIGN sprites TOP small_engine FILES small_engine.sv)
playtest_bench(sprites.engine MODELS SpriteCompositor SmallEngine SOURCES engine_tests.cpp)

playtest_model(WizardGame DESIGN sprites TOP wizard_game)
playtest_bench(sprites.game MODELS WizardGame SOURCES game_tests.cpp)

playtest_model(SpritesTop DESIGN sprites TOP sprites)
playtest_bench(sprites.top MODELS SpritesTop SOURCES top_tests.cpp)
