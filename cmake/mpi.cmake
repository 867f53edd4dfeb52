# Adds unroll-mpi, where MPI is found: the command line without the workbench, and src/mpi.

find_package(MPI QUIET COMPONENTS C)
option(UNROLL_MPI "Build unroll-mpi; it needs Open MPI" ${MPI_C_FOUND})
if(NOT UNROLL_MPI)
  message(STATUS "Building without unroll-mpi (UNROLL_MPI is OFF)")
  return()
endif()
if(NOT MPI_C_FOUND)
  message(FATAL_ERROR "unroll-mpi needs Open MPI's headers. "
                      "Install them, or configure with -DUNROLL_MPI=OFF.")
endif()

set(cli_parts ${cli_sources})
list(FILTER cli_parts EXCLUDE REGEX "/unroll\\.c$")
add_executable(unroll-mpi ${mpi_sources} ${cli_parts})
target_include_directories(unroll-mpi SYSTEM PRIVATE "${EDIT_INCLUDE_DIR}")
target_link_libraries(unroll-mpi PRIVATE libunroll MPI::MPI_C ${CMAKE_DL_LIBS})
