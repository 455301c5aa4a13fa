#pragma once

#include <cuda_runtime.h>

#include <string>

#include "tussock/error.h"

namespace tussock::gpu {

/// Describes a failure, and clears it so that the caller's own `cudaGetLastError` does not find it later.
inline std::string consume_error(cudaError_t status) {
  cudaGetLastError();
  return std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ")";
}

/// `action` completes "CUDA could not ...".
inline void check_cuda(cudaError_t status, const char* action) {
  if (status != cudaSuccess) throw Error(std::string("CUDA could not ") + action + ": " + consume_error(status));
}

}  // namespace tussock::gpu
