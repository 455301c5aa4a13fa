#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <Eigen/Core>

#include "tussock/detector.h"

namespace tussock {

/// The intermediate results of a frame, copied to the host.
///
/// Positions and normals are in the level frame: the lidar's frame, rotated by `Result::T_level_lidar`.
struct Details {
  /// The column index increases with azimuth, so "right" is counter-clockwise from above. Row 0 is the top beam.
  enum Direction { kLeft, kRight, kUp, kDown };

  /// The category of a pixel's point.
  enum class PixelKind : std::uint8_t {
    kEmpty,
    kGround,
    kDistant,  ///< Above the ground, but beyond `ObstacleConfig::max_range_m`.
    kObject,   ///< Above the ground and in range. Only these have connections, edges and normals.
  };

  /// One pixel of the range image.
  struct Pixel {
    PixelKind kind = PixelKind::kEmpty;
    int point = -1;  ///< Cloud index of the nearest point that projects to this pixel.
    Eigen::Vector3f position_m = Eigen::Vector3f::Zero();
    float range_m = 0;
    float height_m = 0;                                ///< Height above the ground surface.
    std::array<bool, 4> connected{};                   ///< Whether the adjacent pixel is connected, by `Direction`.
    std::array<std::uint8_t, 4> edge_pixels{};         ///< Length of each extended edge in pixels; 0 for none.
    Eigen::Vector3f normal = Eigen::Vector3f::Zero();  ///< Steepest facet's normal, towards the lidar; or zero.
    float steepness_deg = 90;                          ///< A wall is 0; level ground, or no evidence, is 90.
  };

  /// One of the cylindrical cells that accumulate evidence.
  struct Cell {
    int point = -1;  ///< Cloud index of the point at the centre.
    Eigen::Vector3f centre_m = Eigen::Vector3f::Zero();
    int pixels = 0;                                ///< Member count. Cells near the lidar are subsampled.
    std::array<float, kDetectorCount> response{};  ///< Each detector's peak, 0 to 1. Unset for `Method::kScatter`.
    float scatter = 0;                             ///< `Method::kScatter`: smallest over largest eigenvalue.
    float evidence = 0;  ///< Signed distance from the method's decision threshold; positive is solid.
  };

  int rows = 0;
  int columns = 0;
  std::vector<Pixel> pixels;  ///< The range image, row by row.
  std::vector<Cell> cells;    ///< Ordered by the pixel index of their centres.

  /// Returns the pixel at `row` and `column`. The column index wraps around.
  const Pixel& at(int row, int column) const {
    return pixels[static_cast<std::size_t>(row) * columns + (column % columns + columns) % columns];
  }
};

}  // namespace tussock
