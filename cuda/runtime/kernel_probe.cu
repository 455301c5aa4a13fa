#include "runtime/kernel_probe.h"

namespace tussock::gpu {
namespace {

__global__ void empty_kernel() {}

}  // namespace

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, empty_kernel);
}

}  // namespace tussock::gpu
