playtest_model(Converters DECLARATION "${CMAKE_CURRENT_LIST_DIR}/converters.toml" OPTIMISE -O0)
playtest_unit_test(converter_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/converter_tests.cpp" MODELS Converters)
