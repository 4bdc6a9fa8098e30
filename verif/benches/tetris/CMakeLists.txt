playtest_design(tetris
  DECLARATION "${PROJECT_SOURCE_DIR}/rtl/tetris/design.toml"
  PLAN "${PROJECT_SOURCE_DIR}/coverage/tetris/plan.toml"
  WAIVERS "${PROJECT_SOURCE_DIR}/coverage/tetris/waivers.toml"
  BUGS bugs.toml)

playtest_model(TetrisKeys DESIGN tetris TOP tetris_keys PARAMETERS DebounceCycles=27)
playtest_model(TetrisGame DESIGN tetris TOP tetris_game PARAMETERS GravityCycles=45)
playtest_model(TetrisVideo DESIGN tetris TOP tetris_video)
playtest_model(TetrisQuick DESIGN tetris PARAMETERS DebounceCycles=16 GravityCycles=600000)
playtest_model(Tetris DESIGN tetris)

playtest_bench(tetris.keys MODELS TetrisKeys SOURCES keys_tests.cpp)
playtest_bench(tetris.game MODELS TetrisGame SOURCES game_tests.cpp)
playtest_bench(tetris.video MODELS TetrisVideo SOURCES video_tests.cpp)
playtest_bench(tetris.top MODELS TetrisQuick Tetris SOURCES top_tests.cpp)
