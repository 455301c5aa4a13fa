#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace tussock::train {

/// The features that an obstacle model may read.
enum class ObstacleFeatureSet {
  kStandard,
  /// Adds the features that the pipeline computes only for a model that reads them: edges, Hough detector
  /// responses, cell shape, regions and wide depth windows. Such a model takes longer per frame.
  kAll,
};
/// The values of `--features`, in the order of `ObstacleFeatureSet`.
inline constexpr std::array kObstacleFeatureSetNames{"standard", "all"};

struct ObstacleOptions {
  int max_scan_count = 100;  ///< Limits the labelled scans, which are all held in memory.
  int simulated_scan_count = 400;
  ObstacleFeatureSet feature_set = ObstacleFeatureSet::kStandard;
  bool cross_validate = false;
  std::uint32_t seed = 1;
  std::string note;  ///< Appended to `ObstacleModel::training_data`.
};

}  // namespace tussock::train
