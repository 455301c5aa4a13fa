#pragma once

#include "emulator/device_builtins.h"

// NOLINTBEGIN: CUB prescribes these names.
namespace cub {

struct Sum {
  int operator()(int a, int b) const { return a + b; }
};
struct Max {
  int operator()(int a, int b) const { return a > b ? a : b; }
};
struct Min {
  int operator()(int a, int b) const { return a < b ? a : b; }
};

template <class T>
class WarpReduce {
 public:
  struct TempStorage {};
  explicit WarpReduce(TempStorage&) {}

  /// As in CUB, only the first lane gets the result.
  template <class Operation>
  T Reduce(T value, Operation operation) {
    using namespace tussock::emulator;
    const auto& values = exchange_in_warp(SyncPoint::kReduce, ~0U, value);
    if (threadIdx.x % kWarpSize != 0) return 0x5A5A5A5A;
    T result = values.lane_values[0];
    for (int lane = 1; lane < kWarpSize; ++lane) result = operation(result, values.lane_values[lane]);
    return result;
  }
};

}  // namespace cub
// NOLINTEND
