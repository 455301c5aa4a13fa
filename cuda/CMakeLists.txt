# The headers of the stages, which both back ends compile.
add_library(tussock_kernels INTERFACE)
target_include_directories(tussock_kernels INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/host ${PROJECT_SOURCE_DIR}/include)

# Each stage.cu is compiled three times: here by nvcc, in host/core for the CPU, and in test/emulator.
file(GLOB_RECURSE TUSSOCK_STAGE_SOURCES CONFIGURE_DEPENDS kernels/*.cu)
# The stages' set-up code is the same for both back ends, and is part of tussock_core.
file(GLOB_RECURSE TUSSOCK_STAGE_SETUP_SOURCES CONFIGURE_DEPENDS kernels/*.cpp)
set(TUSSOCK_CUDA_SOURCES backend/cuda_backend.cpp backend/frame_graph.cpp runtime/device.cpp runtime/kernel_probe.cu)
list(TRANSFORM TUSSOCK_CUDA_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(APPEND TUSSOCK_CUDA_SOURCES ${TUSSOCK_STAGE_SOURCES})

add_library(tussock_cuda OBJECT)
tussock_set_robot_standard(tussock_cuda)
target_link_libraries(tussock_cuda PRIVATE tussock_kernels)

if(TUSSOCK_CUDA)
  target_sources(tussock_cuda PRIVATE ${TUSSOCK_CUDA_SOURCES})
  # A static runtime needs only the driver, and lets a program start on a machine that has none.
  target_link_libraries(tussock_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_target_properties(tussock_cuda PROPERTIES CUDA_EXTENSIONS OFF CUDA_RUNTIME_LIBRARY None)

  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  string(REPLACE "-real" "" architectures "${architectures}")
  target_compile_definitions(tussock_cuda PRIVATE TUSSOCK_CUDA_ARCHITECTURES="${architectures}")

  set(nvcc_options
    --fmad=false -Xcompiler=-ffp-contract=off  # For results that are bit-identical to the CPU's.
    --expt-relaxed-constexpr                   # For std::bit_cast in kernels.
    --Werror=cross-execution-space-call        # Otherwise a kernel that calls host code compiles to nothing.
    -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
  )
  if(TUSSOCK_WERROR)
    list(APPEND nvcc_options --Werror=all-warnings -Xptxas=--warning-as-error)
  endif()
  target_compile_options(tussock_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
else()
  target_sources(tussock_cuda PRIVATE backend/no_cuda_backend.cpp)
endif()

return(PROPAGATE TUSSOCK_CUDA_SOURCES TUSSOCK_STAGE_SETUP_SOURCES TUSSOCK_STAGE_SOURCES)
