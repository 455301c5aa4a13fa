# The compiled part of the Python package. pip builds it; see pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

# Only the nanobind that the build's interpreter imports is used. The target environment can contain another version,
# because ouster-sdk depends on nanobind 2.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_directory OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
unset(nanobind_DIR CACHE)
find_package(nanobind 3.1 CONFIG REQUIRED PATHS ${nanobind_directory} NO_DEFAULT_PATH)

nanobind_add_module(tussock_python NB_SUPPRESS_WARNINGS
  bindings/inputs.cpp
  bindings/module.cpp
  bindings/owned_result.cpp
  bindings/pipeline.cpp
  bindings/replay.cpp
  bindings/results.cpp
  bindings/segment.cpp
)
target_compile_options(nanobind-static PRIVATE -w)  # Third-party sources are exempt from the project's warnings.
set_target_properties(tussock_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(tussock_python PRIVATE tussock_report)
if(TUSSOCK_CUDA)
  target_sources(tussock_python PRIVATE bindings/device_memory.cpp)
  target_link_libraries(tussock_python PRIVATE tussock_kernels CUDA::cudart_static)
else()
  target_sources(tussock_python PRIVATE bindings/device_memory_stub.cpp)
endif()

# The interpreter can already have loaded a libstdc++ that is older than the compiler's. The module therefore contains a
# static copy, and exports only its entry point, so that the symbols of the two copies never mix.
set(exports ${PROJECT_SOURCE_DIR}/cmake/python-exports.map)
target_link_options(tussock_python PRIVATE -static-libstdc++ LINKER:--version-script=${exports})
# That copy calls arithmetic routines that an older libgcc_s lacks, so the static libgcc follows it on the link line.
# The unwinder is not in that archive, and stays shared with the other libraries.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")
set_target_properties(tussock_python PROPERTIES LINK_DEPENDS ${exports} BUILD_RPATH "")

install(TARGETS tussock_python LIBRARY DESTINATION tussock COMPONENT python EXCLUDE_FROM_ALL)
