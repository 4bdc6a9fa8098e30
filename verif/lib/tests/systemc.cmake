playtest_unit_test(systemc_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/systemc_test.cpp" LINK Playtest::systemc)
