#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/map_copy.h"
#include "io/output_guard.h"
#include "io/sequence.h"
#include "report/run_config.h"
#include "visualization/animation.h"

namespace tussock::report {

/// The files that are written once for a sequence with poses: the final map, and an animation of the cost map.
class DriveOutputs {
 public:
  /// Reserves the output paths in `guard`. Throws `Error` if one would overwrite an input.
  DriveOutputs(const RunConfig& run_config, io::OutputGuard& guard);

  /// Copies the map of a frame that has a pose. Returns the task that encodes its animation frame. The tasks may run on
  /// any thread, but must run sequentially and in order.
  std::function<void()> add_frame(const io::FrameFiles& frame, const Map& map);

  /// Writes the files, unless no frame was added. Prints a note if the map frame is not the world frame.
  void finish(const std::vector<std::string>& terrain_classes);

 private:
  std::filesystem::path yaml_path_;
  std::filesystem::path pgm_path_;
  std::filesystem::path png_path_;
  std::optional<visualization::Animation> animation_;
  std::size_t scans_per_animation_frame_ = 1;
  std::size_t scan_count_ = 0;
  std::string last_title_;
  WorldPose last_pose_;
  io::MapCopy last_map_;
};

}  // namespace tussock::report
