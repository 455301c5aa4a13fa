# tussock_add_backend_test(NAME SOURCES ... LIBRARIES ...) builds the tests of the CUDA back end, which are the same
# for the emulator and for a GPU.
function(tussock_add_backend_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  tussock_add_test(${name}
    SOURCES backend_test.cpp call_spy.cpp frames_test.cpp full_scans_test.cpp same_bytes_test.cpp
            same_map_test.cpp same_terrain_test.cpp streams_test.cpp ${ARG_SOURCES}
    LIBRARIES tussock_core tussock_sim ${ARG_LIBRARIES})
  # The functions that call_spy.cpp intercepts. _Znwm is operator new.
  foreach(symbol cudaMalloc cudaMallocHost cudaFree cudaFreeHost cudaMemcpyAsync cudaMemcpy2DAsync
                 cudaGraphInstantiateWithFlags cudaGraphLaunch cudaEventRecord cudaEventSynchronize _Znwm)
    target_link_options(${name} PRIVATE LINKER:--wrap=${symbol})
  endforeach()
endfunction()

tussock_add_backend_test(tussock_emulated_tests
  SOURCES failures_test.cpp machines_test.cpp node_order_test.cpp
  LIBRARIES tussock_emulated_cuda)
target_compile_definitions(tussock_emulated_tests PRIVATE TUSSOCK_EMULATED)

if(TUSSOCK_CUDA)
  tussock_add_backend_test(tussock_gpu_tests LIBRARIES tussock_cuda CUDA::cudart_static)
endif()
