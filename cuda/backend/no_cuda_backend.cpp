// Replaces the CUDA back end in a build without the toolkit.
#include "backend/cuda_backend.h"

namespace tussock {

std::unique_ptr<ComputeBackend> make_cuda_backend(const Config& /*config*/) {
  throw Error("this build has no CUDA back end; install the CUDA toolkit and configure with -DTUSSOCK_CUDA=ON");
}

std::string get_cuda_toolkit_version() { return {}; }
std::string get_cuda_architectures() { return {}; }

}  // namespace tussock
