#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "core/health/azimuth_coverage.h"
#include "core/health/mounting_check.h"
#include "kernels/frame_workspace.h"
#include "tussock/config.h"

namespace tussock {

struct SensorHealth {
  Status status = Status::kOk;
  std::optional<float> lidar_height_m{};  ///< Set with `Status::kOk` and `Status::kWrongHeight`.
};

/// Detects a blocked, enclosed or wrongly mounted lidar from its frames' counters and from its earlier frames.
class SensorHealthMonitor {
 public:
  /// Returns the frame's scan with a sample of its cloud in host memory, which may need a download.
  using GetScanSample = std::function<ScanInput()>;

  /// The unobstructed return count that the next frame is compared with, or 0 for no comparison.
  int baseline_unobstructed_count() const { return is_other_sector_ ? 0 : baseline_unobstructed_count_; }

  /// Starts a frame of `point_count` points. `continues_drive` is true if its pose continues the previous frame's.
  /// It calls `get_scan_sample` only if the cloud has less than half of the baseline's size.
  void begin_frame(std::size_t point_count, bool continues_drive, const GetScanSample& get_scan_sample);

  /// Returns the final status of a finished frame that has `status` so far. It calls `get_scan_sample` only if the
  /// mounting must be checked, or if the cloud's size has halved or doubled.
  SensorHealth evaluate_frame(Status status, const FrameCounters& counters, const Config& config,
                              const GetScanSample& get_scan_sample);

  /// Makes the next frame check the mounting again.
  void reset_mounting_check() { reference_ground_fraction_.reset(); }

 private:
  void update_baseline(const FrameCounters& counters, const GetScanSample& get_scan_sample);
  MountingCheckResult check_mounting(const FrameCounters& counters, const Config& config,
                                     const GetScanSample& get_scan_sample);

  std::size_t point_count_ = 0;
  bool is_other_sector_ = false;  ///< Whether the current cloud is small because it is another sector of the sweep.
  int baseline_unobstructed_count_ = 0;
  std::size_t baseline_point_count_ = 0;  ///< The cloud size of the frame that set the baseline.
  AzimuthHistogram baseline_azimuths_{};
  std::size_t sampled_point_count_ = 0;  ///< The cloud size of the frame that set `baseline_azimuths_`.
  /// The maximum ground fraction since the mounting check last passed. Empty while the mounting is not validated.
  std::optional<float> reference_ground_fraction_;
};

}  // namespace tussock
