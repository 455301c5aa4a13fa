/// @file
/// Definitions shared by the adapters.
#pragma once

#include <cstdint>
#include <vector>

#include "tussock/error.h"
#include "tussock/result.h"

namespace tussock {

/// Storage for a copy of a cloud whose layout cannot be viewed in place. Keep one per lidar to reuse its capacity.
using CloudBuffer = std::vector<std::uint8_t>;

namespace detail {

inline void check_result_memory(Memory memory, const ResultArrays& result) {
  if (result.memory == memory) return;
  throw Error(memory == Memory::kHost
                  ? "the results are in device memory; submit the frame with SubmitOptions::results = Memory::kHost"
                  : "the results are in host memory; submit the frame with SubmitOptions::results = Memory::kDevice");
}

}  // namespace detail
}  // namespace tussock
