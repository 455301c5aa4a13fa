#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/beam_layout/tracker.h"
#include "core/frame_executor.h"
#include "core/health/sensor_health_monitor.h"
#include "core/map/map_window.h"
#include "core/point_history.h"

namespace tussock {

/// Processes the frames of one lidar and its cameras: `BeamLayoutTracker` supplies the range image's layout,
/// `FrameExecutor` runs the stages, and `SensorHealthMonitor` determines the status. Each lidar has a separate
/// workspace, so frames of different lidars can alternate without reallocation.
class LidarProcessor {
 public:
  LidarProcessor(const Config& config, int lidar_index, std::unique_ptr<ComputeBackend> backend, const RollingMap& map);

  void check_submission(const Frame& frame, const SubmitOptions& options) const {
    executor_.check_submission(frame, options);
  }
  const ResultArrays& submit(const Frame& frame, const MapStep& map_step, const SubmitOptions& options);
  /// Completes the submitted frame. If it does not fit the layout, it is run again with a new estimate.
  const Result& wait();

  /// Sets a minimum point capacity, which takes effect with the next frame.
  void reserve_points(std::size_t point_count) { executor_.reserve_points(point_count); }
  /// Discards the earlier frames whose points support the classification.
  void clear_point_history() { history_.clear(); }
  /// Those of the last finished frame.
  const MapCounters& map_counters() const { return executor_.counters().map; }
  bool has_layout() const { return tracker_.state() != BeamLayoutTracker::State::kNoLayout; }

  // These copy intermediate results of the last frame, which must be complete. They are empty if it was not labelled.
  Details copy_details() const;
  ObstacleSamples copy_obstacle_samples() const;
  TerrainSamples copy_terrain_samples() const;

  std::size_t get_allocated_bytes() const { return executor_.get_allocated_bytes(); }

 private:
  struct AttachedCamera {
    std::size_t index;  ///< Index in the pipeline's `Config::cameras`.
    Optics optics;      ///< Projects points in the lidar's frame.
  };

  bool has_labelled_frame() const { return executor_.has_workspace() && is_labelled_; }
  /// Estimates the beam layout from the current frame. If that fails, the layout does not change.
  Status update_layout();
  /// Computes the transforms from the lidar to the cloud's frame, the level frame and the map.
  void update_lidar_transforms();
  ScanInput build_scan_input() const;
  /// Returns `build_scan_input()` with a sample of the cloud in host memory.
  ScanInput sample_scan();
  FrameInput build_frame_input() const;
  void launch_frame();
  void wait_for_frame();
  void compute_status();
  void fill_result();
  /// Runs `step`. If it throws, the workspace's contents are undefined, so it is discarded and the next frame
  /// allocates a new one.
  void discard_workspace_on_failure(const std::invocable auto& step);

  Config config_;  ///< Has this lidar as `lidar`, and only this lidar's cameras.
  std::vector<AttachedCamera> cameras_;
  BeamLayoutTracker tracker_;
  SensorHealthMonitor health_monitor_;
  FrameExecutor executor_;

  // The current frame.
  Frame frame_;
  MapStep map_step_;
  SubmitOptions options_;
  CloudFrame cloud_frame_;
  Levelling levelling_;
  PointHistory history_;
  PointHistory::Entry history_entry_;  ///< Of the current frame.
  bool is_labelled_ = false;
  Result result_;
};

}  // namespace tussock
