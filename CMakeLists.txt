cmake_minimum_required(VERSION 3.25)
project(Playtest VERSION 0.1.0 LANGUAGES CXX)

option(PLAYTEST_BUILD_TESTS "Build the designs' benches and the unit tests too" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
endif()
if(PLAYTEST_BUILD_TESTS)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  enable_testing()
  include(verif/lib/cmake/PlaytestUnitTests.cmake)
endif()

add_subdirectory(verif/lib)
add_subdirectory(verif/agents)

if(PROJECT_IS_TOP_LEVEL)
  include(verif/lib/cmake/PlaytestPackage.cmake)
endif()

if(PLAYTEST_BUILD_TESTS)
  file(GLOB designs CONFIGURE_DEPENDS verif/benches/*/CMakeLists.txt)
  foreach(design IN LISTS designs)
    cmake_path(GET design PARENT_PATH directory)
    add_subdirectory("${directory}")
  endforeach()

  # Only the `bench` command builds these.
  file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*/CMakeLists.txt)
  foreach(benchmark IN LISTS benchmarks)
    cmake_path(GET benchmark PARENT_PATH directory)
    add_subdirectory("${directory}" EXCLUDE_FROM_ALL)
  endforeach()
endif()
