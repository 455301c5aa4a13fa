#pragma once

#include "emulator/grid.h"

// NOLINTBEGIN: CUB prescribes these names.
namespace cub {

/// Shared storage, which is poisoned before each block runs.
template <class T>
class Uninitialized {
 public:
  Uninitialized() { tussock::emulator::register_shared_storage(bytes_, sizeof bytes_); }
  T& Alias() { return reinterpret_cast<T&>(bytes_); }

 private:
  alignas(T) unsigned char bytes_[sizeof(T)];
};

}  // namespace cub
// NOLINTEND
