#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace tussock::emulator {

/// Reports a bug that on a GPU would cause a hang or a wrong result without an error.
[[noreturn]] inline void abort_with_fault(const char* message) {
  std::fprintf(stderr, "CUDA emulator: %s\n", message);
  std::abort();
}

/// Marks memory as uninitialized. The pattern is large as an integer and as a float, and its sign is `seed`'s parity.
inline void poison_memory(void* memory, std::size_t byte_count, std::size_t seed) {
  std::memset(memory, seed % 2 == 0 ? 0x6B : 0xD4, byte_count);
}

}  // namespace tussock::emulator
