playtest_model(Buses DECLARATION "${CMAKE_CURRENT_LIST_DIR}/buses.toml" OPTIMISE -O0)
playtest_unit_test(bus_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/bus_tests.cpp" MODELS Buses)
