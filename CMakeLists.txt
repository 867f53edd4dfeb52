cmake_minimum_required(VERSION 3.18)
project(unroll VERSION 0.1.0 LANGUAGES C DESCRIPTION "Exact answers about a game's luck")

# Inside another project we build only the library, with that project's build type and flags.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)

option(UNROLL_TESTS "Build the tests" ${is_top_level})
option(UNROLL_WERROR "Treat warnings as errors" OFF)
set(UNROLL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(is_top_level)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  add_compile_options(-fno-fast-math) # Whatever the parent's flags, a model's floats are IEEE 754.
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

# A fused multiply-add would change a model's floats.
add_compile_options(-Wall -Wextra -Wshadow -Wmissing-prototypes -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE UR_VERSION="${PROJECT_VERSION}")
if(UNROLL_WERROR)
  add_compile_options(-Werror)
endif()
if(UNROLL_SANITIZE)
  add_compile_options(-g -fsanitize=${UNROLL_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${UNROLL_SANITIZE})
endif()

include(cmake/library.cmake)
if(NOT is_top_level)
  return()
endif()

add_executable(unroll ${cli_sources})
find_path(EDIT_INCLUDE_DIR histedit.h REQUIRED) # Only a live session opens libedit itself.
target_include_directories(unroll SYSTEM PRIVATE "${EDIT_INCLUDE_DIR}")
target_link_libraries(unroll PRIVATE libunroll ${CMAKE_DL_LIBS}) # Static, to start quickly.

add_executable(predict examples/predict.c)
target_link_libraries(predict PRIVATE libunroll)

include(cmake/workbench.cmake)
include(cmake/mpi.cmake)
include(cmake/install.cmake)
include(cmake/deb.cmake)

if(UNROLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_subdirectory(bench)
