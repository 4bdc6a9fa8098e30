# Lets other projects call find_package(Playtest): on this build directory, or after `cmake --install`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(targets playtest playtest_media playtest_main playtest_agents)
set_target_properties(playtest_media PROPERTIES EXPORT_NAME media)
set_target_properties(playtest_main PROPERTIES EXPORT_NAME main)
set_target_properties(playtest_agents PROPERTIES EXPORT_NAME agents)
# detail/enumerators.hpp relies on a diagnostic that compilers suppress in system headers.
set_target_properties(${targets} PROPERTIES EXPORT_NO_SYSTEM ON)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Playtest")
set(share "${CMAKE_INSTALL_DATADIR}/playtest")

install(TARGETS ${targets} EXPORT PlaytestTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" "${share}")
install(EXPORT PlaytestTargets NAMESPACE Playtest:: DESTINATION "${package}")
export(EXPORT PlaytestTargets NAMESPACE Playtest:: FILE PlaytestTargets.cmake)
install(DIRECTORY verif/lib/include/playtest TYPE INCLUDE)
install(DIRECTORY verif/agents verif/regress/playtest DESTINATION "${share}"
        REGEX "/(tests|__pycache__)$|/agents/(CMakeLists.txt|src)$" EXCLUDE)
install(DIRECTORY verif/lib/cmake verif/lib/systemc DESTINATION "${share}")
install(DIRECTORY verif/primitives DESTINATION "${share}/playtest/source/verif" REGEX "/tests$" EXCLUDE)
install(FILES pyproject.toml DESTINATION "${share}/playtest/source")

# `include`, `parts` and `python` are the directories, relative to `prefix`, that contain the headers, cmake/ and
# systemc/, and the Python package.
function(_playtest_write_config destination prefix include parts python)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PlaytestConfig.cmake.in" "${destination}/PlaytestConfig.cmake" @ONLY)
  write_basic_package_version_file("${destination}/PlaytestConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
endfunction()

_playtest_write_config("${CMAKE_BINARY_DIR}" "${CMAKE_SOURCE_DIR}" verif/lib/include verif/lib verif/regress)
file(RELATIVE_PATH package_to_prefix "/${package}" /)
_playtest_write_config("${CMAKE_BINARY_DIR}/to-install" "\${CMAKE_CURRENT_LIST_DIR}/${package_to_prefix}"
                       "${CMAKE_INSTALL_INCLUDEDIR}" "${share}" "${share}")
install(DIRECTORY "${CMAKE_BINARY_DIR}/to-install/" DESTINATION "${package}")
