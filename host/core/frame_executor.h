#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "backend/compute_backend.h"
#include "core/beam_layout/estimate.h"
#include "tussock/details.h"
#include "tussock/obstacle_samples.h"
#include "tussock/terrain_samples.h"

namespace tussock {

/// Owns the back end and the workspace of one lidar, and runs frames on them.
class FrameExecutor {
 public:
  /// `map` refers to buffers that all lidars share, and that outlive this object.
  FrameExecutor(std::unique_ptr<ComputeBackend> backend, const RollingMap& map);

  /// Sets a minimum point capacity, which takes effect with the next frame.
  void reserve_points(std::size_t point_count) { reserved_point_count_ = point_count; }

  /// Allocates a workspace unless the current one suits `point_count` points, and returns whether it did. If
  /// `estimate` is null, the workspace has a placeholder layout. Call `discard_workspace()` when the estimate changes.
  bool ensure_workspace(const Config& config, const BeamLayoutEstimate* estimate, std::size_t point_count);
  void discard_workspace() { workspace_.reset(); }
  bool has_workspace() const { return workspace_.has_value(); }

  void check_submission(const Frame& frame, const SubmitOptions& options) const {
    backend_->check_submission(frame, options);
  }
  /// Requires a workspace.
  ResultArrays launch_frame(const FrameInput& input, const SubmitOptions& options);
  void wait_for_frame(StageTimes& stage_ms) { counters_ = backend_->wait_for_frame(stage_ms); }
  int get_history_frame_count() const {
    return workspace_ ? workspace_->obstacles.shape.params.history_frame_count : 0;
  }
  /// The counters of the last finished frame.
  const FrameCounters& counters() const { return counters_; }

  /// Returns `cloud` if it is in host memory. Otherwise downloads it into `buffer`, after the work queued on `stream`,
  /// and returns a view of that.
  CloudView get_host_cloud(CloudView cloud, CudaStream stream, std::vector<char>& buffer) const;
  /// Like `get_host_cloud` for the points of `subsample_cloud(cloud)`. The view is valid until the next call or frame.
  /// It does not allocate once a frame with such records has been launched.
  CloudView get_host_sample(const CloudView& cloud, CudaStream stream);

  // These copy intermediate results to the host. They require a workspace that holds a finished frame.
  Details copy_details() const;
  ObstacleSamples copy_obstacle_samples() const;
  TerrainSamples copy_terrain_samples(std::size_t point_count) const;

  std::size_t get_allocated_bytes() const { return backend_->get_allocated_bytes(); }

 private:
  void ensure_sample_capacity(const CloudView& cloud);

  std::unique_ptr<ComputeBackend> backend_;
  RollingMap map_;
  std::optional<FrameWorkspace> workspace_;
  bool has_placeholder_layout_ = false;
  std::size_t reserved_point_count_ = 0;
  FrameCounters counters_{};
  std::vector<char> sample_buffer_;  ///< For clouds in device memory.
};

}  // namespace tussock
