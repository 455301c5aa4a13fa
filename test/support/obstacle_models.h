#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "tussock/obstacle_model.h"

namespace tussock::test {

/// A version 1 file, so it has no network. Release 0.1.0 trained it on simulated scans. It splits on every feature.
inline constexpr const char* kReleasedModelPath = TUSSOCK_SOURCE_DIR "/test/released/obstacles-0.1.0.model";

/// Returns the built-in model, modified to read every feature, so that the pipeline computes all features.
inline std::shared_ptr<const ObstacleModel> make_all_features_model() {
  ObstacleModel model = *built_in_obstacle_model();
  for (Forest* forest : {&model.cells, &model.pixels}) {
    for (int feature = 0; feature < forest->features && !forest->splits.empty(); ++feature) {
      forest->splits.rbegin()[feature] = {static_cast<std::uint16_t>(feature), 10};
    }
  }
  if (!model.network.empty()) {
    const std::span cell_feature_weights(model.network.layers.front().weights.data(), ObstacleModel::kCellFeatureCount);
    std::ranges::replace(cell_feature_weights, std::int16_t{0}, std::int16_t{1});
  }
  return std::make_shared<ObstacleModel>(model);
}

}  // namespace tussock::test
