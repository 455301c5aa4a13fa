# The adapters must compile as C++17, and ROS 1's message headers compile in no later standard: they use
# std::allocator::rebind, which C++20 removed. The headers of sim/ and support/ that these tests include are C++17 too.
set(CMAKE_CXX_STANDARD 17)

include(OpenCV)
set(fetched_headers ${PROJECT_SOURCE_DIR}/build/adapter-headers)  # scripts/fetch-adapter-headers fills it.

tussock_add_test(adapters_test SOURCES eigen_test.cpp opencv_test.cpp pcl_test.cpp ros_test.cpp
  LIBRARIES tussock::tussock tussock_sim)
tussock_link_opencv(adapters_test imgproc)
# Parsing library headers and optimising take much longer than running these tests, so build them once, unoptimised.
target_compile_options(adapters_test PRIVATE -O0)

file(GLOB pcl_hints ${fetched_headers}/pcl/usr/include/pcl-* /usr/include/pcl-*)
find_path(PCL_INCLUDE_DIR pcl/point_cloud.h HINTS ${pcl_hints} NO_CACHE)
find_library(PCL_COMMON_LIBRARY pcl_common HINTS ${fetched_headers}/pcl/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_CACHE)
if(PCL_INCLUDE_DIR AND PCL_COMMON_LIBRARY)
  target_include_directories(adapters_test SYSTEM PRIVATE ${PCL_INCLUDE_DIR})
  target_link_libraries(adapters_test PRIVATE ${PCL_COMMON_LIBRARY})
  target_compile_definitions(adapters_test PRIVATE TUSSOCK_HAS_PCL)
endif()

tussock_add_test(opencv_cuda_test SOURCES opencv_cuda_test.cpp LIBRARIES tussock::tussock tussock_sim)
tussock_link_opencv(opencv_cuda_test imgproc)
target_compile_options(opencv_cuda_test PRIVATE -O0)
if(EXISTS ${OPENCV_INCLUDE_DIR}/opencv2/cudaimgproc.hpp)
  tussock_link_opencv(opencv_cuda_test cudaimgproc)
elseif(EXISTS ${fetched_headers}/cudaimgproc)
  # Compiles the cudaimgproc branch of the adapter and of its test against the real header. It cannot be linked.
  add_library(opencv_cudaimgproc_compiles OBJECT opencv_cuda_test.cpp)
  target_include_directories(opencv_cudaimgproc_compiles PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_include_directories(opencv_cudaimgproc_compiles SYSTEM PRIVATE ${fetched_headers}/cudaimgproc)
  target_link_libraries(opencv_cudaimgproc_compiles PRIVATE tussock::tussock tussock_sim GTest::gmock)
  tussock_link_opencv(opencv_cudaimgproc_compiles)
  target_compile_definitions(opencv_cudaimgproc_compiles PRIVATE HAVE_OPENCV_CUDAIMGPROC)
  target_compile_options(opencv_cudaimgproc_compiles PRIVATE -O0)
  target_compile_definitions(opencv_cuda_test PRIVATE TUSSOCK_CUDAIMGPROC_COMPILES)
  add_dependencies(opencv_cuda_test opencv_cudaimgproc_compiles)
  set_target_properties(opencv_cuda_test PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # clang-tidy need not read it twice.
endif()
