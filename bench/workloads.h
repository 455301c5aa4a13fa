// The input frames of the benchmarks.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "tussock/camera.h"
#include "tussock/frame.h"

namespace tussock::bench {

struct Workload {
  std::string name;
  /// Returns views of buffers that the first call creates, and that all copies of the workload share.
  std::function<std::vector<Frame>()> get_frames;
  std::vector<Camera> cameras{};
  bool has_scans = true;
};

/// Returns simulated scenes for several lidars and cameras, and a workload for each KITTI .bin file in the directory
/// that the environment variable TUSSOCK_BENCH_SCANS names.
std::vector<Workload> make_built_in_workloads();

/// Returns the first scans of a sequence as the workload NAME and, if it has a camera, the same scans with their images
/// as NAME_camera. Requires TUSSOCK_TOOLS.
std::vector<Workload> make_sequence_workloads(const std::string& name, const std::filesystem::path& directory);

/// Cycles through frames indefinitely. The pose advances along x, so that the map window has to shift.
class FrameSource {
 public:
  static constexpr double kStepM = 0.2;

  explicit FrameSource(std::vector<Frame> frames) : frames_(std::move(frames)) {}

  Frame get_next_frame() {
    Frame frame = frames_[frame_index_ % frames_.size()];
    frame.T_world_robot.emplace().rows[0][3] = kStepM * static_cast<double>(frame_index_++);
    return frame;
  }

 private:
  std::vector<Frame> frames_;
  std::size_t frame_index_ = 0;
};

}  // namespace tussock::bench
