# Adds `unroll serve` to the executable: the server in src/serve, and the page that web/ builds.

find_program(NPM npm)
find_program(NODE NAMES node nodejs)
find_path(MICROHTTPD_INCLUDE_DIR microhttpd.h)
set(can_build_workbench OFF)
if(NPM AND NODE AND MICROHTTPD_INCLUDE_DIR)
  set(can_build_workbench ON)
endif()
option(UNROLL_WORKBENCH "Build the workbench; it needs npm and libmicrohttpd" ${can_build_workbench})
if(NOT UNROLL_WORKBENCH)
  message(STATUS "Building without the workbench (UNROLL_WORKBENCH is OFF)")
  return()
endif()
if(NOT NPM OR NOT NODE OR NOT MICROHTTPD_INCLUDE_DIR)
  message(FATAL_ERROR "The workbench needs Node.js, npm and libmicrohttpd's headers. "
                      "Install them, or configure with -DUNROLL_WORKBENCH=OFF.")
endif()

set(web_source "${PROJECT_SOURCE_DIR}/web")
set(web_build "${PROJECT_BINARY_DIR}/web")
file(MAKE_DIRECTORY "${web_build}")

# A copy keeps its date while its content is the same, so a checkout alone installs nothing anew.
configure_file("${web_source}/package.json" "${web_build}/package.json" COPYONLY)
configure_file("${web_source}/package-lock.json" "${web_build}/package-lock.json" COPYONLY)
add_custom_command(OUTPUT "${web_build}/installed"
  COMMAND "${NPM}" ci --omit=dev --prefer-offline --no-audit --no-fund --loglevel=error
  COMMAND "${CMAKE_COMMAND}" -E touch installed
  DEPENDS "${web_build}/package.json" "${web_build}/package-lock.json"
  WORKING_DIRECTORY "${web_build}"
  COMMENT "Installing the page's packages"
  VERBATIM)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS web/src/*)
file(GLOB page_data CONFIGURE_DEPENDS library/*.json examples/*)
add_custom_command(OUTPUT workbench_assets.c
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${web_build}/dist"
  COMMAND "${NODE}" "${web_source}/build.mjs" "${web_build}"
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${web_build}/dist" -DOUTPUT=workbench_assets.c
          "-DCARDS=${PROJECT_SOURCE_DIR}/examples/invented_cards.jsonl"
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_workbench.cmake"
  DEPENDS "${web_build}/installed" web/build.mjs cmake/embed_workbench.cmake ${page_sources}
          ${page_data}
  COMMENT "Bundling the page"
  VERBATIM)
set_source_files_properties(workbench_assets.c PROPERTIES
                            INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/src/serve")

target_sources(unroll PRIVATE ${serve_sources} workbench_assets.c)
target_compile_definitions(unroll PRIVATE UR_WORKBENCH)
if(UNROLL_SANITIZE)
  target_compile_definitions(unroll PRIVATE UR_SANITIZED)
endif()
target_link_libraries(unroll PRIVATE Threads::Threads ${JANSSON})
open_when_needed(MICROHTTPD microhttpd.h microhttpd TARGET unroll)
