// Converts a labelled scan to the quantities that the map's metrics use.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <Eigen/Geometry>

#include "eval/label_map.h"
#include "io/scan.h"

namespace tussock::eval {

struct LabelledPoint {
  Eigen::Vector2d position_m;  ///< In the map frame.
  double range_m = 0;          ///< The horizontal distance from the lidar.
  /// The height above the labelled ground, which is independent of the pipeline. NaN if there is none within 4 m.
  double height_m = 0;
  std::uint16_t id = 0;
  /// The id in the label file, to which terrain classes refer. If empty, it is `id`.
  std::optional<std::uint16_t> file_id{};
};

/// Returns the points of `scan` that are returns. `file_ids` has one id per point, which `label_map` converts
/// unless it is null.
std::vector<LabelledPoint> make_labelled_points(const io::Scan& scan, std::span<const std::uint16_t> file_ids,
                                                const Eigen::Isometry3d& T_map_cloud,
                                                const Eigen::Isometry3d& T_level_cloud,
                                                const LabelMap* label_map = nullptr);

}  // namespace tussock::eval
