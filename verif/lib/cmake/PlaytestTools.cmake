# Finds Verilator, the Python that builds models, and a compiler cache.

# Sets the cache entry `variable` to the path of `tool`, installing the tool if needed. An existing value is kept.
function(_playtest_require_tool variable tool)
  if(NOT ${variable})
    find_program(PLAYTEST_SYSTEM_PYTHON python3 REQUIRED)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PLAYTEST_PYTHON_PATH}"
                            "${PLAYTEST_SYSTEM_PYTHON}" -P -m playtest.tools ${tool}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${path}" CACHE FILEPATH "The ${tool} that builds models" FORCE)
  endif()
endfunction()

_playtest_require_tool(PLAYTEST_VERILATOR verilator)
_playtest_require_tool(PLAYTEST_PYTHON python)
find_program(PLAYTEST_CCACHE ccache)

execute_process(COMMAND "${PLAYTEST_VERILATOR}" --version OUTPUT_VARIABLE playtest_version COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9]+\\.[0-9]+" playtest_version "${playtest_version}")
if(playtest_version VERSION_LESS 5.052)
  set(playtest_unsupported_verilator "${PLAYTEST_VERILATOR}")
  unset(PLAYTEST_VERILATOR CACHE)
  message(FATAL_ERROR "${playtest_unsupported_verilator} is Verilator ${playtest_version}, and Playtest needs 5.052 or later. "
                      "Omit PLAYTEST_VERILATOR to install a supported version.")
endif()

execute_process(COMMAND "${PLAYTEST_VERILATOR}" --getenv VERILATOR_ROOT
                OUTPUT_VARIABLE playtest_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(PLAYTEST_VERILATOR_VERSION "${playtest_version}" CACHE INTERNAL "")
set(PLAYTEST_VERILATOR_ROOT "${playtest_root}" CACHE INTERNAL "")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${playtest_root}/include/verilated_config.h")
