#pragma once

#include <stdexcept>

namespace tussock {

/// The only exception type that Tussock throws: for an invalid configuration, a malformed view or a failed CUDA call.
/// The message names the value and the fix. A degraded frame is reported by `Status` instead.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tussock
