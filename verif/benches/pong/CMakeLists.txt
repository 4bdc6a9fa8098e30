set(rtl "${PROJECT_SOURCE_DIR}/rtl/pong")

# Values that do not matter are left to synthesis. StmtFSM's run-time checks would double the cost of simulating.
set(options FLAGS -opt-undetermined-vals -unspecified-to X NO_SYSTEM_TASKS)
playtest_bsv("${rtl}/Game.bsv" USES Court.bsv Painter.bsv MODULES mkGame ${options})
playtest_bsv("${rtl}/Knob.bsv" USES Court.bsv MODULES mkKnobReader mkKnobConverter ${options})
playtest_bsv("${rtl}/Player.bsv" MODULES mkPlayer ${options})

playtest_design(pong
  DECLARATION "${rtl}/design.toml"
  PLAN "${PROJECT_SOURCE_DIR}/coverage/pong/plan.toml"
  WAIVERS "${PROJECT_SOURCE_DIR}/coverage/pong/waivers.toml"
  BUGS bugs.toml)

playtest_model(PongGame DESIGN pong TOP pong_game)
playtest_bench(pong.game MODELS PongGame SOURCES game_tests.cpp)

playtest_model(KnobReader DESIGN pong TOP mkKnobReader OPTIMISE -O1)
playtest_model(KnobConverter DESIGN pong TOP mkKnobConverter OPTIMISE -O1)
playtest_bench(pong.knob MODELS KnobReader KnobConverter SOURCES knob_tests.cpp)

playtest_model(PongSound DESIGN pong TOP pong_sound)
playtest_bench(pong.sound MODELS PongSound SOURCES sound_tests.cpp)

playtest_model(Pong DESIGN pong)
playtest_model(FastPong DESIGN pong PARAMETERS TicksPerFrame=20 WinningScore=2 KnobStart=4 KnobSpan=200)
playtest_model(PongVideo DESIGN pong TOP pong_video)
playtest_bench(pong.top MODELS Pong FastPong PongVideo SOURCES top_tests.cpp)
