# Read by find_package(unroll). Defines unroll::unroll, the shared library, and unroll::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/unroll-targets.cmake")
