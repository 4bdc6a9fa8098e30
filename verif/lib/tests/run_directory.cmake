playtest_model(FileIo DECLARATION rtl/file_io.toml OPTIMISE -O0)
playtest_unit_test(run_directory_tests MODELS FileIo SOURCES run_directory_test.cpp)
