# Each fuzz_NAME.c is one libFuzzer program. Only Clang builds them, and only when asked for
# `fuzzers`; any other compiler just records their flags, for clang-tidy.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  string(APPEND CMAKE_C_FLAGS " -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link"
                              " -fno-sanitize-recover=all")
endif()

# A second, instrumented copy of the parsers and what they call. It is linked in place of the
# library's own, so the rest of the engine needs no build of its own.
set(patterns base/* lang/* eval/* observe/* cards/* api/merge api/node api/values api/json_write
    search/journal* search/legend* search/merge search/shard search/stretches search/unite*
    solve/space* sweep/exact/counts)
list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.c")
file(GLOB_RECURSE parser_sources CONFIGURE_DEPENDS ${patterns})
add_library(fuzzed_parsers OBJECT EXCLUDE_FROM_ALL ${parser_sources})
set_target_properties(fuzzed_parsers PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(fuzzed_parsers PRIVATE $<TARGET_PROPERTY:libunroll,INCLUDE_DIRECTORIES>)
target_compile_definitions(fuzzed_parsers PRIVATE UR_FUZZING
                           $<TARGET_PROPERTY:libunroll,COMPILE_DEFINITIONS>)

# Tracing these tight loops would take most of the time, and teach a fuzzer nothing.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  set_source_files_properties(../../src/base/sha256.c ../../src/base/suggest.c
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

add_library(fuzz_support STATIC EXCLUDE_FROM_ALL harness.c cards.c)
target_include_directories(fuzz_support PUBLIC ../../src)
target_compile_definitions(fuzz_support PRIVATE FUZZ_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache"
                           FUZZ_CARDS="${PROJECT_SOURCE_DIR}/examples/invented_cards.jsonl")
target_compile_options(fuzz_support PUBLIC -UNDEBUG)
target_link_libraries(fuzz_support PUBLIC libunroll)

add_custom_target(fuzzers)
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${name} PRIVATE fuzzed_parsers fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
