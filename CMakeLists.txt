cmake_minimum_required(VERSION 3.18)
project(unroll VERSION 0.1.0 LANGUAGES C)

option(UNROLL_TESTS "Build the tests" ON)
option(UNROLL_WERROR "Treat warnings as errors" OFF)
set(UNROLL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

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

find_package(Threads REQUIRED)
find_library(JANSSON jansson REQUIRED)
find_library(GMP gmp REQUIRED)

file(GLOB models CONFIGURE_DEPENDS library/*.roll)
add_custom_command(OUTPUT library_models.c
  COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=${PROJECT_SOURCE_DIR}/library" -DOUTPUT=library_models.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_library.cmake"
  DEPENDS ${models} library/help_examples.txt cmake/embed_library.cmake
  VERBATIM)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB serve_sources CONFIGURE_DEPENDS src/serve/*.c)
file(GLOB mpi_sources CONFIGURE_DEPENDS src/mpi/*.c)
list(REMOVE_ITEM engine_sources ${cli_sources} ${serve_sources} ${mpi_sources})

add_library(libunroll STATIC ${engine_sources} library_models.c)
set_target_properties(libunroll PROPERTIES OUTPUT_NAME unroll
                      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(libunroll PUBLIC include PRIVATE src)
target_link_libraries(libunroll PRIVATE Threads::Threads ${JANSSON} ${GMP} m ${CMAKE_DL_LIBS})

add_executable(unroll ${cli_sources})
find_path(EDIT_INCLUDE_DIR histedit.h REQUIRED) # Only a live session opens libedit itself.
target_include_directories(unroll SYSTEM PRIVATE "${EDIT_INCLUDE_DIR}")
target_link_libraries(unroll PRIVATE libunroll ${CMAKE_DL_LIBS})

add_executable(predict examples/predict.c)
target_link_libraries(predict PRIVATE libunroll)

# A library that is slow to load and seldom needed is opened by its soname, UR_NAME_SONAME.
# TARGET names who opens it, if not libunroll; other arguments go to find_path.
function(open_when_needed name header library)
  cmake_parse_arguments(opener "" TARGET "" ${ARGN})
  if(NOT opener_TARGET)
    set(opener_TARGET libunroll)
  endif()
  find_path(${name}_INCLUDE_DIR ${header} ${opener_UNPARSED_ARGUMENTS} REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  get_filename_component(file "${${name}_LIBRARY}" REALPATH)
  get_filename_component(file "${file}" NAME)
  string(REGEX REPLACE "(\\.so\\.[0-9]+).*" "\\1" soname "${file}")
  target_include_directories(${opener_TARGET} SYSTEM PRIVATE "${${name}_INCLUDE_DIR}")
  target_compile_definitions(${opener_TARGET} PRIVATE UR_${name}_SONAME="${soname}")
endfunction()
open_when_needed(FLINT flint/fmpz_lll.h flint)
open_when_needed(M4RI m4ri/m4ri.h m4ri)
open_when_needed(Z3 z3.h z3)
open_when_needed(EXPAT expat.h expat)
open_when_needed(PNG png.h png)
open_when_needed(SQLITE sqlite3.h sqlite3)
open_when_needed(ZLIB zlib.h z)
open_when_needed(OPENCL CL/cl.h OpenCL)
open_when_needed(FREETYPE ft2build.h freetype PATH_SUFFIXES freetype2)

# The text of a PNG is drawn in the system's DejaVu Sans.
find_path(UNROLL_FONT_FOLDER DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF REQUIRED)
set_source_files_properties(src/chart/font.c PROPERTIES
                            COMPILE_DEFINITIONS UR_FONT_FOLDER="${UNROLL_FONT_FOLDER}")

include(cmake/workbench.cmake)
include(cmake/mpi.cmake)

if(UNROLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

add_subdirectory(bench)
