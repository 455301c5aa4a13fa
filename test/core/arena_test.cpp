#include "core/cpu/arena.h"

#include <gtest/gtest.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <cstdint>
#include <cstring>

namespace tussock::test {
namespace {

TEST(Arena, ReturnsAlignedZeroedArraysWithPoisonedRedZones) {
  Arena arena;
  for (const std::size_t bytes : {0, 1, 64, 100, 33 << 20, 4096, 4096}) {
    auto* array = arena.allocate<char>(bytes);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(array) % 64, 0U);
    EXPECT_EQ(std::memchr(array, 1, bytes), nullptr);
    std::memset(array, 1, bytes);
#ifdef __SANITIZE_ADDRESS__
    EXPECT_TRUE(bytes == 0 || __asan_address_is_poisoned(array + (bytes + 63) / 64 * 64)) << bytes;
#endif
  }
}

}  // namespace
}  // namespace tussock::test
