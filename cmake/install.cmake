# What `cmake --install` installs. Every file finds the others relative to itself, so the tree can move.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(generated "${PROJECT_BINARY_DIR}/generated")

install(TARGETS unroll)
if(UNROLL_MPI)
  install(TARGETS unroll-mpi COMPONENT mpi)
  install(FILES "${generated}/unroll-mpi.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT mpi)
endif()

set_target_properties(libunroll_shared PROPERTIES EXPORT_NAME unroll)
set_target_properties(libunroll PROPERTIES EXPORT_NAME static)
install(TARGETS libunroll_shared libunroll EXPORT unroll
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/unroll TYPE INCLUDE)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/unroll")
write_basic_package_version_file("${generated}/unroll-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT unroll NAMESPACE unroll:: FILE unroll-targets.cmake DESTINATION "${package_folder}")
install(FILES cmake/unroll-config.cmake "${generated}/unroll-config-version.cmake"
        DESTINATION "${package_folder}")

file(RELATIVE_PATH libdir_to_includedir
     "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/unroll.pc.in "${generated}/unroll.pc" @ONLY)
install(FILES "${generated}/unroll.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Laid out as in the source, so that the pages' links hold.
install(FILES README.md ARCHITECTURE.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
if(UNROLL_WORKBENCH)
  install(FILES "${web_build}/dist/licences.txt" TYPE DOC RENAME workbench-licences.txt)
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
file(GLOB usage_sources CONFIGURE_DEPENDS scripts/usage/*.py)
set(usage_files unroll.1 unroll-mpi.1 unroll.bash _unroll unroll.fish)
list(TRANSFORM usage_files PREPEND "${generated}/")
add_custom_command(OUTPUT ${usage_files}
  COMMAND Python3::Interpreter -B -m scripts.usage "$<TARGET_FILE:unroll>" "${generated}"
  DEPENDS unroll ${usage_sources}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Writing the man page and the completions"
  VERBATIM)
add_custom_target(usage ALL DEPENDS ${usage_files})
install(FILES "${generated}/unroll.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${generated}/unroll.bash" RENAME unroll
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${generated}/_unroll" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES "${generated}/unroll.fish"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
