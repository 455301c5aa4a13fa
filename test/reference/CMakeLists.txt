# Simple, slow reference implementations of the stages: the tests' oracle and the benchmarks' baseline.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tussock_reference STATIC ${sources})
target_include_directories(tussock_reference PUBLIC ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(tussock_reference PUBLIC tussock::tussock tussock_kernels)
