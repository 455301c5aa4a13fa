#pragma once

#include "memory_block.h"
#include "tussock/result.h"

namespace tussock::python {

/// A deep copy of a `Result`. It stays valid after the next frame and after the pipeline is destroyed.
struct OwnedResult : Result {
  explicit OwnedResult(const Result& borrowed);

  MemoryBlock block;
  double library_ms = 0;  ///< The frame time without the overhead of the bindings.
};

}  // namespace tussock::python
