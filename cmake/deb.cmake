# Has CPack make the Debian packages: unroll, and unroll-mpi apart, so that nobody has to take MPI.

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The unroll authors" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exact answers about a game's luck")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME unroll)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
"unroll runs a game's own code bit for bit. It recovers the generator's state
from what a player saw, searches seeds, works out exact odds and finds bugs.
This package holds the command, the C library and its headers.")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME unroll-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION
"unroll-mpi takes unroll's command lines, and spreads a search over the
processes that mpirun starts.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "unroll (= ${PROJECT_VERSION}), openmpi-bin")

# dpkg-shlibdeps sees only what is linked. deb_depends.cmake finds the packages of these files.
find_library(UNROLL_EDIT_LIBRARY edit REQUIRED)
get_filename_component(edit_file "${UNROLL_EDIT_LIBRARY}" REALPATH)
get_filename_component(CPACK_UNROLL_OPTIONAL_FILES "${OPENCL_LIBRARY}" REALPATH)
set(CPACK_UNROLL_NEEDED_FILES ${opened_files} "${edit_file}" "${UNROLL_FONT_FOLDER}/DejaVuSans.ttf")
list(REMOVE_ITEM CPACK_UNROLL_NEEDED_FILES ${CPACK_UNROLL_OPTIONAL_FILES})
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/deb_depends.cmake")

set(CPACK_UNROLL_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/deb_layout.cmake")

include(CPack)
