# A user's project. With -DURL and -DTAG it fetches unroll; without, it finds an installed one.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

if(URL)
  include(FetchContent)
  FetchContent_Declare(unroll GIT_REPOSITORY "${URL}" GIT_TAG "${TAG}")
  FetchContent_MakeAvailable(unroll)
else()
  find_package(unroll 0.1 REQUIRED)
endif()

add_executable(predict "${SOURCE}")
target_link_libraries(predict PRIVATE unroll::unroll)
add_executable(predict_static "${SOURCE}")
target_link_libraries(predict_static PRIVATE unroll::static)
