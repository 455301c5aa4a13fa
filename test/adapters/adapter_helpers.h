// Helpers that all adapter tests use.
#pragma once

#include <gmock/gmock.h>

#include <type_traits>
#include <utility>
#include <vector>

#include "support/capture_error.h"
#include "support/scans.h"

/// True if `function` is callable with the listed argument types if the first is an lvalue, but not if it is an rvalue.
#define REJECTS_TEMPORARY(function, ...) \
  (rejects_temporary<__VA_ARGS__>(       \
      [](auto&&... arguments) -> decltype(void(function(std::forward<decltype(arguments)>(arguments)...))) {}))

namespace tussock::test {

using testing::HasSubstr;

template <class First, class... Rest, class Call>
constexpr bool rejects_temporary(const Call& /*call*/) {
  return std::is_invocable_v<Call, First&, Rest...> && std::is_invocable_v<Call, const First&, Rest...> &&
         !std::is_invocable_v<Call, First, Rest...> && !std::is_invocable_v<Call, const First, Rest...>;
}

inline constexpr int kAdapterBeamCount = 16;

/// Returns an organised scan of the demo scene, in row-major order.
inline const sim::Scan& get_adapter_scan() {
  static const sim::Scan kScan = [] {
    const sim::Scene scene = sim::demo_scene();
    return sim::scan(scene, sim::make_uniform_lidar(kAdapterBeamCount, 5, -25, 600), sim::pose_above(scene.ground),
                     {sim::PointOrder::kRowMajor, true});
  }();
  return kScan;
}

inline std::vector<Label> compute_labels(const CloudView& cloud) {
  Pipeline pipeline(make_cpu_config());
  const Result& result = pipeline.process({cloud});
  EXPECT_EQ(result.status, Status::kOk);
  return {result.label.begin(), result.label.end()};
}

/// Returns whether `cloud` gets the same labels as `get_adapter_scan()` does without an adapter.
inline bool has_reference_labels(const CloudView& cloud) {
  const auto ring = cloud.ring.type == FieldType::kAbsent ? sim::RingField::kAbsent : sim::RingField::kPresent;
  return compute_labels(cloud) == compute_labels(get_adapter_scan().view(ring));
}

}  // namespace tussock::test
