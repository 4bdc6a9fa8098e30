playtest_model(Wires DECLARATION "${CMAKE_CURRENT_LIST_DIR}/wires.toml" OPTIMISE -O0)
playtest_unit_test(stream_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/stream_tests.cpp" MODELS Wires)
