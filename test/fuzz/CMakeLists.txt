add_executable(fuzz files.cpp main.cpp pipeline.cpp)
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(fuzz PRIVATE tussock_io tussock_kernels ${LZF_LIBRARY} ${TURBOJPEG_LIBRARY})
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

# Comparison tracing helps to find the keywords of a parser. In the core it would only double the frame time.
target_compile_options(tussock_core PRIVATE -fno-sanitize-coverage=trace-cmp)
# SIMD code is too slow without optimization.
target_compile_options(tussock_core PRIVATE -Og)
# Most mutated scans have no recognizable beams, so they reach this expensive search.
set_source_files_properties(${PROJECT_SOURCE_DIR}/host/core/beam_layout/mounting_by_sharpness.cpp
  TARGET_DIRECTORY tussock_core PROPERTIES COMPILE_OPTIONS -O2)
