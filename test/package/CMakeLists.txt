# A consumer project, as a user would write it. scripts/test-package and scripts/test-robot build it.
# An installed Tussock works with CMake 3.22. FetchContent configures Tussock itself, which requires CMake 4.4.
cmake_minimum_required(VERSION 3.22)
project(my_robot LANGUAGES CXX)

if(TUSSOCK_URL)
  include(FetchContent)
  FetchContent_Declare(tussock GIT_REPOSITORY ${TUSSOCK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tussock)
else()
  find_package(tussock 0.2 REQUIRED)
endif()

add_executable(my_robot my_robot.cpp)
target_link_libraries(my_robot PRIVATE tussock::tussock)
