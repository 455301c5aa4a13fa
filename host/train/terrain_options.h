#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "train/folds.h"
#include "train/train_forest.h"
#include "tussock/terrain_model.h"

namespace tussock::train {

/// The values of `--features`, in the order of `TerrainFeatures::Set`.
inline constexpr std::array kTerrainFeatureSetNames{"paper", "rich"};

struct TerrainOptions {
  TerrainFeatures features;
  ForestOptions forest;             ///< Its seed also selects the samples and the folds.
  bool small_lidar_forest = false;  ///< Replaces `forest` for the lidar by one with a sixth of the default's splits.
  std::size_t max_samples_per_class = 3000;
  int augmentation_count = 1;  ///< The number of augmented copies of each frame; see `augment_frame`.
  FoldProtocol fold_protocol = FoldProtocol::kSites;
  std::string note;  ///< Appended to `TerrainModel::training_data`.
};

}  // namespace tussock::train
