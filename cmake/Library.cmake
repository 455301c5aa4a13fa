# The target that users link: the core and the CUDA back end, shared or static according to BUILD_SHARED_LIBS.
add_library(tussock)
add_library(tussock::tussock ALIAS tussock)
target_include_directories(tussock PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
tussock_set_robot_standard(tussock)
target_compile_features(tussock PUBLIC cxx_std_17)
target_link_libraries(tussock PUBLIC Eigen3::Eigen PRIVATE "$<BUILD_INTERFACE:tussock_core;tussock_cuda>")

if(BUILD_SHARED_LIBS)
  set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  target_link_options(tussock PRIVATE LINKER:--version-script=${exports})
  set_target_properties(tussock PROPERTIES BUILD_RPATH "")  # The program that loads the library selects libstdc++.
  # Before 1.0, each minor release may change the binary interface.
  set_target_properties(tussock PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINK_DEPENDS ${exports})
  return()
endif()

# The object libraries are not installed, so the installed archive lists their dependencies.
target_link_libraries(tussock PRIVATE $<INSTALL_INTERFACE:OpenMP::OpenMP_CXX>)
if(hwy_FOUND)
  target_link_libraries(tussock PRIVATE $<INSTALL_INTERFACE:hwy::hwy>)
else()
  target_sources(tussock PRIVATE $<TARGET_OBJECTS:hwy>)  # A fetched Highway is not installed.
endif()
if(TUSSOCK_CUDA)
  target_link_libraries(tussock PRIVATE $<INSTALL_INTERFACE:CUDA::cudart_static>)
endif()
