playtest_model(Panel DECLARATION "${CMAKE_CURRENT_LIST_DIR}/panel.toml" OPTIMISE -O0)
playtest_unit_test(video_button_tests SOURCES "${CMAKE_CURRENT_LIST_DIR}/video_button_tests.cpp" MODELS Panel)
