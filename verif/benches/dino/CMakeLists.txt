playtest_design(dino
  DECLARATION "${PROJECT_SOURCE_DIR}/rtl/dino/design.toml"
  PLAN "${PROJECT_SOURCE_DIR}/coverage/dino/plan.toml"
  BUGS bugs.toml)

playtest_model(DinoSensor DESIGN dino TOP dino_sensor)
playtest_bench(dino.sensor MODELS DinoSensor SOURCES sensor_tests.cpp)

playtest_model(DinoBlocks DESIGN dino TOP dino_blocks FILES dino_blocks.sv)
playtest_bench(dino.blocks MODELS DinoBlocks SOURCES blocks_logic_tests.cpp blocks_display_tests.cpp)

playtest_model(DinoGame DESIGN dino TOP dino_game)
playtest_bench(dino.game MODELS DinoGame SOURCES game_tests.cpp)

playtest_model(DinoTop DESIGN dino TOP dino)
playtest_model(DinoShort DESIGN dino TOP dino PARAMETERS StartSpeed=13000 WarmUpFrames=1 NightPoints=10 RestartFrames=2)
playtest_bench(dino.top MODELS DinoTop DinoShort SOURCES top_tests.cpp)
