#include "core/cpu/simd_targets.h"

#include <cstdint>

// Highway includes this file again for each instruction set, as it does each stage, and dispatches in the same way.
#define HWY_TARGET_INCLUDE "core/cpu/simd_targets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace tussock::HWY_NAMESPACE {
const char* get_target_name() { return hwy::TargetName(HWY_TARGET); }
}  // namespace tussock::HWY_NAMESPACE

#if HWY_ONCE
namespace tussock {

HWY_EXPORT(get_target_name);

std::string get_active_simd_target() { return HWY_DYNAMIC_DISPATCH(get_target_name)(); }

std::string get_compiled_simd_targets() {
  std::string names;
  for (std::int64_t targets = HWY_TARGETS; targets != 0; targets &= targets - 1) {
    names += (names.empty() ? "" : " ") + std::string(hwy::TargetName(targets & -targets));
  }
  return names;
}

}  // namespace tussock
#endif
