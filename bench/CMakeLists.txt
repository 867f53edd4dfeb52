add_executable(bench_loops loops.c)
add_executable(bench_map map.c)
add_executable(bench_measure measure.c)
add_executable(bench_odds odds.c)
target_link_libraries(bench_odds PRIVATE libunroll)
add_executable(bench_scan scan.c)
if(UNROLL_MPI)
  add_executable(bench_hand_out hand_out.c ../src/mpi/link.c)
  target_include_directories(bench_hand_out PRIVATE ../src)
  target_link_libraries(bench_hand_out PRIVATE libunroll MPI::MPI_C)
endif()

if(UNROLL_TESTS)
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  add_test(NAME tools COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tests/tools/check_tools.py"
                              "${PROJECT_BINARY_DIR}"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()
