playtest_model(AxiLiteWires DECLARATION "${CMAKE_CURRENT_LIST_DIR}/axi_lite_wires.toml" OPTIMISE -O0)
playtest_unit_test(axi_lite_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/axi_lite_tests.cpp" MODELS AxiLiteWires)
