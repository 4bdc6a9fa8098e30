# This project's own unit tests: the target `unit_tests` builds them, and `ctest -L unit` runs them.
add_custom_target(unit_tests)

# playtest_unit_test(name SOURCES file... [MODELS Class...] [LINK library...])
function(playtest_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;MODELS;LINK")
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  playtest_use_models(${name} ${arg_MODELS})
  # Compile time exceeds run time for unit tests.
  target_compile_options(${name} PRIVATE -Og)
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${arg_LINK})
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit)
endfunction()
