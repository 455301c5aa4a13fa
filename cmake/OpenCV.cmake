# OpenCV for the tests and benchmarks. Debian's packages of individual modules contain no CMake package.
include_guard(GLOBAL)

find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)

# tussock_link_opencv(TARGET MODULE...) links opencv_core and the named modules.
function(tussock_link_opencv target)
  target_include_directories(${target} SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  foreach(module core ${ARGN})
    find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
    target_link_libraries(${target} PRIVATE ${OPENCV_${module}_LIBRARY})
  endforeach()
endfunction()
