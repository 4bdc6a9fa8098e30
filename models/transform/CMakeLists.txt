add_library(transform_models STATIC assembler.cpp cluster.cpp driver.cpp mesh.cpp preprocessor.cpp unit.cpp)
target_include_directories(transform_models PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(transform_models PRIVATE fmt::fmt)
playtest_optimise_target(transform_models -O2)
# These only read files, and are quicker to compile this way.
set_source_files_properties(assembler.cpp driver.cpp mesh.cpp preprocessor.cpp PROPERTIES COMPILE_OPTIONS -Og)

playtest_unit_test(transform_model_tests SOURCES tests/parser_tests.cpp tests/arithmetic_tests.cpp LINK transform_models)
target_compile_definitions(transform_model_tests PRIVATE "TRANSFORM_DIRECTORY=\"${PROJECT_SOURCE_DIR}/rtl/transform/\"")
