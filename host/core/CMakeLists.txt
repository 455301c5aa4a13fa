# The library without its CUDA back end, so that the tests can link it with the emulated one.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tussock_core OBJECT ${sources} ${TUSSOCK_STAGE_SETUP_SOURCES})
tussock_set_robot_standard(tussock_core)

include(CpuStages)
tussock_add_cpu_stages(tussock_core ${TUSSOCK_STAGE_SOURCES})

include(BuiltInModels)
tussock_embed_model(tussock_core obstacles REAL_DATA)
tussock_embed_model(tussock_core obstacles_simulated)
tussock_embed_model(tussock_core terrain REAL_DATA)

# Highway includes this file once per SIMD target, so it cannot share a unity build.
set_source_files_properties(cpu/simd_targets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TUSSOCK_SANITIZE)
  target_compile_definitions(tussock_core PRIVATE TUSSOCK_SANITIZED)
endif()
# GCC vectorises a selection between two results only if it may compute both. No value changes.
set_source_files_properties(beam_layout/spherical_points.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
target_include_directories(tussock_core SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(tussock_core PUBLIC tussock_kernels Eigen3::Eigen hwy::hwy OpenMP::OpenMP_CXX)
set_source_files_properties(build_info.cpp PROPERTIES COMPILE_DEFINITIONS TUSSOCK_VERSION="${PROJECT_VERSION}")
# Keep AVX2, SSE4, NEON and the scalar fallback. Lower bits are newer targets; SVE's vectors cannot be struct members.
# Without HWY_BROKEN_EMU128 the fallback would emulate vectors, which takes far longer to compile than AVX2.
target_compile_definitions(tussock_core PUBLIC HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=((HWY_AVX2-1)|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

include(Library)
