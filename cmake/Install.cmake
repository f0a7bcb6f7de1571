# What an installation holds besides the modules' own files. Nothing in it names its prefix, so the
# tree can be moved.

include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/package)

# Where a bare `nvcc prog.cu -lwb` looks.
install(FILES $<TARGET_FILE:wb_static> DESTINATION lib)
install(DIRECTORY harness/wb/include/ DESTINATION include)

configure_file(cmake/package/wb.pc.in ${generated}/wb.pc @ONLY)
install(FILES ${generated}/wb.pc DESTINATION lib/pkgconfig)

write_basic_package_version_file(${generated}/WarpgradeConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/package/WarpgradeConfig.cmake ${generated}/WarpgradeConfigVersion.cmake
  DESTINATION lib/cmake/Warpgrade)

# grade writes these from its own table of commands, so they cannot go stale.
function(warpgrade_install_output_of command name destination)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:grade>\" ${command}
    OUTPUT_FILE \"${generated}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${generated}/${name} DESTINATION ${destination})
endfunction()
warpgrade_install_output_of(manual grade.1 share/man/man1)
warpgrade_install_output_of(completion grade share/bash-completion/completions)

install(DIRECTORY docs DESTINATION share/doc/warpgrade)
install(FILES LICENSE DESTINATION share/doc/warpgrade RENAME copyright)
install(FILES README.md DESTINATION share/doc/warpgrade OPTIONAL)
