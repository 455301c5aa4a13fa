// The CUDA back end, declared without the CUDA headers. A build without the toolkit links no_cuda_backend.cpp.
#pragma once

#include <memory>
#include <string>

#include "backend/compute_backend.h"
#include "tussock/config.h"

namespace tussock {

/// Throws `Error` with the cause and the fix if this build, the driver or the GPU cannot run the kernels.
std::unique_ptr<ComputeBackend> make_cuda_backend(const Config& config);

// Both are empty in a build without CUDA.
std::string get_cuda_toolkit_version();
std::string get_cuda_architectures();

}  // namespace tussock
