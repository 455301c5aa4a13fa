// Scores the map after each frame of a drive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "eval/driven_path.h"
#include "eval/map_metrics.h"
#include "eval/map_truth.h"
#include "io/sequence.h"
#include "tussock/config.h"
#include "tussock/result.h"

namespace tussock::eval {

struct MapEvaluation {
  std::size_t scan_count = 0;
  std::size_t labelled_scan_count = 0;
  std::size_t reset_count = 0;  ///< The number of frames whose pose or time made the pipeline reset the map.
  MapMetrics all_scans;
  MapMetrics last_scan;  ///< Its `labels` are those of the last scan that has labels.
};

class MapEvaluator {
 public:
  /// `label_map` converts the ids of every frame, unless it is null.
  MapEvaluator(const Config& config, MapTruthOptions options, std::shared_ptr<const LabelMap> label_map = nullptr);

  /// Scores `result.map`, which must be in host memory. `point_ids` is empty if the scan has no labels.
  void add_frame(const io::FrameData& frame, std::span<const std::uint16_t> point_ids, const Result& result);

  const MapEvaluation& evaluation() const { return evaluation_; }

 private:
  LidarConfig lidar_;
  RobotConfig robot_;
  std::shared_ptr<const LabelMap> label_map_;
  MapTruth truth_;
  DrivenPath path_;
  MapEvaluation evaluation_;
};

}  // namespace tussock::eval
