#include "core/health/sensor_health_monitor.h"

#include <algorithm>

namespace tussock {
namespace {

/// Whether under 2% of the returns that miss the robot are distant, and under 10% are ground.
bool is_confined(const FrameCounters& counters) {
  const int return_count = counters.range_image.return_count - counters.range_image.body_count;
  return 50 * counters.range_image.distant_count < return_count &&
         10 * counters.labels.point_counts[static_cast<int>(Label::kGround)] < return_count;
}

}  // namespace

void SensorHealthMonitor::begin_frame(std::size_t point_count, bool continues_drive,
                                      const GetScanSample& get_scan_sample) {
  point_count_ = point_count;
  // Outside a drive, a cloud of another size may be an unrelated scan. A cloud of the same size is comparable, because
  // it lists the lost beams as no-returns.
  if (!continues_drive && point_count != baseline_point_count_) baseline_unobstructed_count_ = 0;
  is_other_sector_ = baseline_unobstructed_count_ > 0 && point_count > 0 && 2 * point_count < baseline_point_count_ &&
                     covers_other_azimuths(compute_azimuth_histogram(get_scan_sample()), baseline_azimuths_);
}

SensorHealth SensorHealthMonitor::evaluate_frame(Status status, const FrameCounters& counters, const Config& config,
                                                 const GetScanSample& get_scan_sample) {
  if (counters.range_image.return_count > 0 && is_blocked(counters.range_image, baseline_unobstructed_count()))
    return {Status::kBlocked};
  if (status != Status::kOk) return {status};
  if (!is_other_sector_) update_baseline(counters, get_scan_sample);

  const bool has_ground = counters.ground.found_ground != 0;
  if (has_ground && !config.lidar.height_m && is_confined(counters)) return {Status::kConfined};

  const MountingCheckResult mounting = check_mounting(counters, config, get_scan_sample);
  if (mounting.status == Status::kWrongHeight) return {mounting.status, mounting.lidar_height_m};
  if (mounting.status != Status::kOk) return {mounting.status};
  if (!has_ground) return {Status::kNoGround};
  return {Status::kOk, counters.ground.lidar_height_m};
}

/// A sample may need a download, so the azimuths are kept while the cloud's size stays within a factor of two.
void SensorHealthMonitor::update_baseline(const FrameCounters& counters, const GetScanSample& get_scan_sample) {
  baseline_unobstructed_count_ = counters.range_image.unobstructed_count;
  baseline_point_count_ = point_count_;
  if (point_count_ <= 2 * sampled_point_count_ && sampled_point_count_ <= 2 * point_count_) return;
  baseline_azimuths_ = compute_azimuth_histogram(get_scan_sample());
  sampled_point_count_ = point_count_;
}

/// A mounting is constant, so after it has passed, the check is repeated only if the ground fraction halves.
MountingCheckResult SensorHealthMonitor::check_mounting(const FrameCounters& counters, const Config& config,
                                                        const GetScanSample& get_scan_sample) {
  const float ground_fraction = compute_ground_fraction(counters);
  if (reference_ground_fraction_ && 2 * ground_fraction >= *reference_ground_fraction_) {
    reference_ground_fraction_ = std::max(ground_fraction, *reference_ground_fraction_);
    return {};
  }
  const MountingCheckResult result =
      validate_mounting(get_scan_sample(), counters, config, reference_ground_fraction_.has_value());
  reference_ground_fraction_ = result.status == Status::kOk ? std::optional(ground_fraction) : std::nullopt;
  return result;
}

}  // namespace tussock
