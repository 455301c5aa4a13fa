#pragma once

#include <string>

namespace tussock {

/// The version and build options of the library.
struct BuildInfo {
  std::string version;
  std::string simd_targets;        ///< Compiled instruction sets, such as "AVX2 SSE4 SCALAR".
  std::string cuda_version;        ///< CUDA toolkit version. Empty in a build without CUDA.
  std::string cuda_architectures;  ///< Compiled GPU architectures, such as "87 90".
};

/// Returns the build options, for bug reports and to test whether the CUDA back end was compiled.
BuildInfo build_info();

}  // namespace tussock
