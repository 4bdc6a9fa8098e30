playtest_unit_test(parsing_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/parsing_test.cpp" LINK nlohmann_json::nlohmann_json)
target_compile_definitions(parsing_tests PRIVATE "PARSING_CASES_PATH=\"${CMAKE_CURRENT_LIST_DIR}/parsing_cases.json\"")
