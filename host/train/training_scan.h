// The real, augmented and simulated scans on which an obstacle model is trained.
#pragma once

#include <cstdint>
#include <vector>

#include "eval/truth_class.h"
#include "sim/scan.h"
#include "tussock/config.h"
#include "tussock/obstacle_model.h"
#include "tussock/obstacle_samples.h"
#include "tussock/pipeline.h"

namespace tussock::train {

/// Points with SemanticKITTI class ids.
struct TrainingScan {
  sim::Scan scan;
  sim::RingField ring = sim::RingField::kPresent;
  LidarConfig lidar = {};
  bool is_simulated = false;
  bool foliage_includes_trunks = false;       ///< Whether the labels do not distinguish trunks from foliage.
  std::vector<sim::Scan> earlier_scans = {};  ///< Preceding frames from the same pose, for the point history.
};

inline eval::TruthClass get_point_truth(const TrainingScan& scan, int point_index) {
  return eval::get_truth_class(static_cast<std::uint32_t>(scan.scan.points[point_index].class_id));
}

TrainingScan simulate_training_scan(std::uint64_t seed);
/// Returns a scan of rocks, posts, trunks and people inside tall grass or bushes.
TrainingScan simulate_hidden_objects_scan(std::uint64_t seed);

/// Processes a scan in a single-threaded pipeline.
class ScanProcessor {
 public:
  ScanProcessor(const TrainingScan& scan, const Config& config, const ObstacleModel& model);

  const Result& get_result() const { return *result_; }
  ObstacleSamples copy_samples() const { return pipeline_.obstacle_samples(); }

 private:
  Pipeline pipeline_;
  const Result* result_;
};

}  // namespace tussock::train
