# playtest_registers(Class RDL file.rdl...)
# Generates <Class.hpp> from the last addrmap of the files. A bench uses it with `LINK Class`.
function(playtest_registers name)
  _playtest_parse_arguments(playtest_registers "" "RDL")
  if(NOT arg_RDL)
    message(FATAL_ERROR "playtest_registers(${name}): RDL must name at least one SystemRDL file")
  endif()
  _playtest_make_paths_absolute(arg_RDL)
  set(header "${CMAKE_BINARY_DIR}/registers/${name}.hpp")
  # The header is regenerated in each build, but written only if it changes, so it follows the files' content.
  add_custom_target(registers.${name}
    COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PLAYTEST_PYTHON_PATH}"
            "${PLAYTEST_PYTHON}" -P -m playtest.model.register_header "${header}" ${arg_RDL}
    BYPRODUCTS "${header}"
    COMMENT "Generating the register model ${name}"
    VERBATIM)
  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE "${CMAKE_BINARY_DIR}/registers")
  add_dependencies(${name} registers.${name})
endfunction()
