#include "tussock/point_times.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "tussock/error.h"

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/common/cloud_reader-inl.h"
// clang-format on

namespace tussock {
namespace {

/// The limit of a sweep's duration, and of its distance from the pose.
constexpr double kMaxSweepOffsetS = 1;

using TimeSampleStorage = std::array<double, 256>;

/// The earliest and the latest time of a sweep, in the unit of the time field.
struct TimeInterval {
  double min;
  double max;

  double get_length() const { return max - min; }
  double get_distance(double time) const { return std::abs(time - std::clamp(time, min, max)); }
};

/// Returns a sorted sample of the valid times. Drivers write zero or NaN for a no-return.
std::span<double> draw_time_sample(const CloudView& cloud, TimeSampleStorage& storage) {
  // Multiples of the golden ratio cover every beam and column evenly, in any point order. A constant step does not.
  constexpr std::uint32_t kGoldenRatioFraction = 0x9E3779B9;
  const std::size_t draw_count = std::min(cloud.size, 4 * storage.size());
  std::size_t size = 0;
  for (std::uint32_t draw = 0; draw < draw_count && size < storage.size(); ++draw) {
    const std::uint32_t fraction = draw * kGoldenRatioFraction;
    const std::size_t index = cloud.size <= storage.size() ? draw : std::uint64_t{fraction} * cloud.size >> 32;
    const auto time = scalar::read_field<double>(
        static_cast<const std::uint8_t*>(cloud.data) + index * cloud.stride_bytes, cloud.time);
    if (time != 0 && std::isfinite(time)) storage[size++] = time;
  }
  const std::span<double> times(storage.data(), size);
  std::ranges::sort(times);
  return times;
}

/// Returns the interval of `sorted_times` without outliers, or nothing if they have too few distinct values for a
/// sweep, as constant times and absolute times in a float have. It overwrites `sorted_times`.
std::optional<TimeInterval> find_sweep_interval(std::span<double> sorted_times) {
  constexpr std::size_t kMinDistinctCount = 4;
  if (sorted_times.size() < 2) return std::nullopt;
  // An outlier is farther from the central 90% of the times than a quarter of their range.
  const std::size_t tail_count = sorted_times.size() / 20;
  const TimeInterval central{sorted_times[tail_count], sorted_times[sorted_times.size() - 1 - tail_count]};
  const auto first = std::ranges::lower_bound(sorted_times, central.min - central.get_length() / 4);
  const auto last = std::ranges::upper_bound(sorted_times, central.max + central.get_length() / 4);
  const TimeInterval sweep{*first, *(last - 1)};
  const auto distinct_count = static_cast<std::size_t>(std::unique(first, last) - first);
  return distinct_count >= std::min(kMinDistinctCount, sorted_times.size()) ? std::optional(sweep) : std::nullopt;
}

std::optional<double> select_time_unit_s(const TimeInterval& sweep) {
  for (const double unit_s : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (sweep.get_length() * unit_s <= kMaxSweepOffsetS) return unit_s;
  }
  return std::nullopt;
}

double select_time_origin(const TimeInterval& sweep, double unit_s, std::optional<double> pose_time_s) {
  // A simulation's clock starts at 0, so its first poses may lie within relative times by coincidence.
  constexpr double kTypicalSweepS = 0.1;
  const double zero_distance_s = sweep.get_distance(0) * unit_s;
  if (zero_distance_s < kTypicalSweepS) return 0;
  if (pose_time_s) {
    const double pose_time = *pose_time_s / unit_s;
    if (sweep.get_distance(pose_time) * unit_s < std::min(zero_distance_s, kMaxSweepOffsetS)) return pose_time;
  }
  const bool is_relative = zero_distance_s + sweep.get_length() * unit_s <= kMaxSweepOffsetS;
  return is_relative ? 0 : sweep.min;
}

}  // namespace

void infer_time_base(CloudView& cloud, std::optional<double> pose_time_s) {
  if (cloud.time.type == FieldType::kAbsent) return;
  if (cloud.memory != Memory::kHost) {
    throw Error("point times in device memory cannot be inspected; set cloud.time_unit_s and cloud.time_origin");
  }
  TimeSampleStorage storage{};
  const std::optional<TimeInterval> sweep = find_sweep_interval(draw_time_sample(cloud, storage));
  const std::optional<double> unit_s = sweep ? select_time_unit_s(*sweep) : std::nullopt;
  if (!sweep || !unit_s) {
    cloud.time = {};
    return;
  }
  cloud.time_unit_s = *unit_s;
  cloud.time_origin = select_time_origin(*sweep, *unit_s, pose_time_s);
}

}  // namespace tussock
