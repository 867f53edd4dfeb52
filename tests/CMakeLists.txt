find_library(CMOCKA cmocka REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_link_libraries(test_support PUBLIC libunroll ${CMOCKA} m)

# Each FOLDER/test_NAME.c is one cmocka program, test_NAME, run from the project's root.
file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

find_library(EXPAT expat REQUIRED)
target_link_libraries(test_pictures PRIVATE ${PNG_LIBRARY} ${EXPAT})
target_link_libraries(test_map_pictures PRIVATE ${PNG_LIBRARY} ${EXPAT})

target_sources(test_memory PRIVATE api/failing_allocator.c)
foreach(function malloc calloc aligned_alloc realloc reallocarray strdup strndup free
                 ur_arena_alloc ur_arena_array ur_arena_copy ur_arena_string)
  target_link_options(test_memory PRIVATE "LINKER:--wrap=${function}")
endforeach()

# Each cli/test_NAME.py tests the built programs from outside, as cli_NAME.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS cli_tests)
  get_filename_component(name "${script}" NAME_WE)
  string(REPLACE "test_" "cli_" name "${name}")
  get_filename_component(module "${script}" NAME_WE)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/cli")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "UNROLL=$<TARGET_FILE:unroll>")
endforeach()
if(NOT UNROLL_MPI)
  set_tests_properties(cli_cluster PROPERTIES DISABLED ON)
endif()
if(NOT UNROLL_WORKBENCH)
  set_tests_properties(cli_serve PROPERTIES DISABLED ON)
endif()

# Each web/tests/NAME.test.mjs drives the workbench in headless Chromium, as web_NAME. A sanitized
# build leaves them out: cli_serve covers its server, and the page is the same.
if(UNROLL_WORKBENCH AND NOT UNROLL_SANITIZE)
  file(GLOB web_tests CONFIGURE_DEPENDS ../web/tests/*.test.mjs)
  foreach(script IN LISTS web_tests)
    get_filename_component(name "${script}" NAME_WE)
    add_test(NAME web_${name} COMMAND node --test "${script}")
    set_tests_properties(web_${name} PROPERTIES ENVIRONMENT "UNROLL=$<TARGET_FILE:unroll>")
  endforeach()
endif()

# cli_devices puts this in the OpenCL loader's place, to get a device that is faulty.
add_library(mock_opencl MODULE cli/mock_opencl.c)
set_target_properties(mock_opencl PROPERTIES OUTPUT_NAME OpenCL SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/mock_opencl")
target_include_directories(mock_opencl PRIVATE ../src ../include)
target_include_directories(mock_opencl SYSTEM PRIVATE "${OPENCL_INCLUDE_DIR}")
target_compile_definitions(mock_opencl PRIVATE REAL_LOADER="${OPENCL_LIBRARY}")
target_link_libraries(mock_opencl PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(fuzz)
