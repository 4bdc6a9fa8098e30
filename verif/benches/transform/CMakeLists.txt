playtest_design(transform
  DECLARATION "${PROJECT_SOURCE_DIR}/rtl/transform/design.toml"
  PLAN "${PROJECT_SOURCE_DIR}/coverage/transform/plan.toml"
  WAIVERS "${PROJECT_SOURCE_DIR}/coverage/transform/waivers.toml"
  BUGS bugs.toml)

playtest_model(Cordic DESIGN transform TOP cordic)
playtest_bench(transform.cordic MODELS Cordic SOURCES cordic_tests.cpp)

playtest_model(Transform DESIGN transform)
add_subdirectory("${PROJECT_SOURCE_DIR}/models/transform" models)
playtest_bench(transform.array MODELS Transform SOURCES array_tests.cpp LINK transform_models)
playtest_bench(transform.platform MODELS Transform SOURCES platform_tests.cpp LINK transform_models Playtest::systemc)
