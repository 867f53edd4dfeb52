# Adds libunroll, static and shared. What it caches is named UNROLL_*, since a parent project shares
# the cache, and its ZLIB_LIBRARY, say, may be a static library.

find_package(Threads REQUIRED)
find_library(UNROLL_JANSSON jansson REQUIRED)
find_library(UNROLL_GMP gmp REQUIRED)
set(JANSSON "${UNROLL_JANSSON}")
set(GMP "${UNROLL_GMP}")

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
target_include_directories(libunroll PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                           PRIVATE src)
target_link_libraries(libunroll PRIVATE Threads::Threads
                      "$<BUILD_INTERFACE:${JANSSON}>" "$<INSTALL_INTERFACE:jansson>"
                      "$<BUILD_INTERFACE:${GMP}>" "$<INSTALL_INTERFACE:gmp>" m ${CMAKE_DL_LIBS})
add_library(unroll::static ALIAS libunroll)

# The same objects, linked again. Raise SOVERSION when a release breaks programs already linked.
if(is_top_level OR BUILD_SHARED_LIBS)
  add_library(libunroll_shared SHARED $<TARGET_OBJECTS:libunroll>)
  add_dependencies(libunroll_shared libunroll)
  set_target_properties(libunroll_shared PROPERTIES OUTPUT_NAME unroll LINKER_LANGUAGE C
                        VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_include_directories(libunroll_shared
                             INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(libunroll_shared
                        PRIVATE Threads::Threads ${JANSSON} ${GMP} m ${CMAKE_DL_LIBS})
  add_library(unroll::unroll ALIAS libunroll_shared)
else()
  add_library(unroll::unroll ALIAS libunroll)
endif()

# A library that is slow to load and seldom needed is opened by its soname, UR_NAME_SONAME.
# TARGET names who opens it, if not libunroll; other arguments go to find_path. Sets NAME_INCLUDE_DIR
# and NAME_LIBRARY, and adds the library's real file to `opened_files`.
function(open_when_needed name header library)
  cmake_parse_arguments(opener "" TARGET "" ${ARGN})
  if(NOT opener_TARGET)
    set(opener_TARGET libunroll)
  endif()
  find_path(UNROLL_${name}_INCLUDE_DIR ${header} ${opener_UNPARSED_ARGUMENTS} REQUIRED)
  find_library(UNROLL_${name}_LIBRARY ${library} REQUIRED)
  set(${name}_INCLUDE_DIR "${UNROLL_${name}_INCLUDE_DIR}" PARENT_SCOPE)
  set(${name}_LIBRARY "${UNROLL_${name}_LIBRARY}" PARENT_SCOPE)
  get_filename_component(file "${UNROLL_${name}_LIBRARY}" REALPATH)
  set(opened_files ${opened_files} "${file}" PARENT_SCOPE)
  get_filename_component(file "${file}" NAME)
  string(REGEX REPLACE "(\\.so\\.[0-9]+).*" "\\1" soname "${file}")
  target_include_directories(${opener_TARGET} SYSTEM PRIVATE "${UNROLL_${name}_INCLUDE_DIR}")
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
