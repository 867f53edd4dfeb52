# Run by CPack: names the packages that hold what unroll opens while it runs.

# Sets `out` to "PACKAGE (>= VERSION), ..." for the installed packages that own the given files.
function(owners out)
  set(relations "")
  foreach(file IN LISTS ARGN)
    # By folder and name alone, since dpkg may know a file of /usr/lib as one of /lib.
    string(REGEX REPLACE ".*(/[^/]+/[^/]+)$" "*\\1" pattern "${file}")
    execute_process(COMMAND dpkg-query --search "${pattern}" OUTPUT_VARIABLE found ERROR_QUIET)
    if(NOT found MATCHES "^([a-z0-9][a-z0-9.+-]+(:[a-z0-9-]+)?): ")
      message(FATAL_ERROR "No Debian package owns ${file}, so the .deb cannot depend on it.")
    endif()
    execute_process(COMMAND dpkg-query --show "--showformat=\${Package} (>= \${Version})"
                            "${CMAKE_MATCH_1}" OUTPUT_VARIABLE relation)
    string(REGEX REPLACE "-[^- ]*\\)$" ")" relation "${relation}") # Any Debian revision will do.
    list(APPEND relations "${relation}")
  endforeach()
  list(JOIN relations ", " relations)
  set(${out} "${relations}" PARENT_SCOPE)
endfunction()

if(CPACK_GENERATOR STREQUAL "DEB")
  owners(needed ${CPACK_UNROLL_NEEDED_FILES})
  owners(optional ${CPACK_UNROLL_OPTIONAL_FILES})
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "${needed}, gcc | clang") # Sweeps compile kernels.
  set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS
      "${optional}, unroll-mpi, xdg-utils, libgmp-dev, libjansson-dev")
endif()
