# It belongs to no design, so regressions do not see it.
add_executable(benchmark.draws draws.cpp)
playtest_use_models(benchmark.draws)
target_compile_definitions(benchmark.draws PRIVATE [[PLAYTEST_BENCH="benchmark.draws"]])
target_link_libraries(benchmark.draws PRIVATE Playtest::main)
