#pragma once

#include <cstdint>
#include <vector>

namespace tussock {

/// The input features of `Method::kLearned` in one frame, for training and testing. The most expensive features are
/// zero unless the model splits on them.
struct ObstacleSamples {
  /// One pixel of the range image, and the cell that classified it.
  struct Pixel {
    int point;  ///< Index in the cloud.
    int cell;
    /// Whether the pixel forest was evaluated. It is skipped in cells that are solid with high probability.
    bool refined;
    float cell_log_odds;  ///< The log odds to which the pixel forest's output was added.
  };

  std::vector<std::uint8_t> cell_values;  ///< `ObstacleModel::kCellFeatureCount` per occupied voxel, in image order.
  std::vector<Pixel> pixels;              ///< Non-ground pixels within range, in image order.
  /// `ObstacleModel::kPixelFeatureCount` per pixel; zeros unless it is refined.
  std::vector<std::uint8_t> pixel_values;

  /// Per cell, -1 if its voxel has a pixel. Otherwise all its points lost their pixels, and this is the index of one.
  std::vector<int> occluded_points;

  // These are empty unless the model has a network.
  std::vector<std::uint8_t> shape_values;  ///< `ObstacleModel::kShapeFeatureCount` per cell.
  /// Per cell, the sizes of its four groups of neighbours: below, beside, above and distant.
  std::vector<std::uint8_t> neighbor_counts;
  std::vector<int> neighbors;  ///< The cell indices of all those groups, concatenated.
};

}  // namespace tussock
