playtest_model(SerialWires DECLARATION "${CMAKE_CURRENT_LIST_DIR}/serial_wires.toml" OPTIMISE -O0)
playtest_unit_test(serial_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/serial_tests.cpp" MODELS SerialWires)
target_compile_options(serial_tests PRIVATE -O0)
