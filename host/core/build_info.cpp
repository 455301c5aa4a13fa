#include "tussock/build_info.h"

#include "backend/cuda_backend.h"
#include "core/cpu/simd_targets.h"

namespace tussock {

BuildInfo build_info() {
  return {TUSSOCK_VERSION, get_compiled_simd_targets(), get_cuda_toolkit_version(), get_cuda_architectures()};
}

}  // namespace tussock
