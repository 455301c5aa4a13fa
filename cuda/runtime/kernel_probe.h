#pragma once

#include <cuda_runtime.h>

namespace tussock::gpu {

/// Returns `cudaSuccess` if the current device can load the kernels of this build.
cudaError_t probe_kernels();

}  // namespace tussock::gpu
