# Run by CPack on the staged files: Debian's conventions, where they differ from a plain install.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(main "${CPACK_TEMPORARY_DIRECTORY}/main/usr/share")
set(mpi "${CPACK_TEMPORARY_DIRECTORY}/mpi/usr/share")

file(RENAME "${main}/zsh/site-functions" "${main}/zsh/vendor-completions")
configure_file("${CPACK_UNROLL_LICENSE}" "${main}/doc/unroll/copyright" COPYONLY)
if(EXISTS "${mpi}")
  configure_file("${CPACK_UNROLL_LICENSE}" "${mpi}/doc/unroll-mpi/copyright" COPYONLY)
endif()

file(GLOB pages "${main}/man/man1/*.1" "${mpi}/man/man1/*.1")
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
