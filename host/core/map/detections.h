// Groups the cells of `MapCounters::appeared_cells` into objects.
#pragma once

#include <Eigen/Core>
#include <array>
#include <span>

#include "kernels/map/counters.h"

namespace tussock {

/// The position of the map's cells in the map frame.
struct MapGrid {
  Eigen::Vector2d origin_m;
  double cell_size_m;
  int side;
};

/// A connected group of cells that were free, and now have returns from an obstacle.
struct Detection {
  Eigen::Vector2d center_m = Eigen::Vector2d::Zero();
  double radius_m = 0;  ///< It contains the cells' centres, with a margin of one cell.
  float height_m = 0;
  int cell_count = 0;
  bool is_certain = false;  ///< False labels in foliage seldom are.
  bool touches_static = false;
  bool touches_hidden = false;
};

/// Holds the storage for the grouping, so that it never allocates.
class DetectionFinder {
 public:
  /// The result is in a deterministic order, and valid until the next call. It is empty if the list overflowed.
  std::span<const Detection> find_detections(const MapCounters& counters, const MapGrid& grid);

 private:
  void link_nearby_cells(int cell_count, const MapGrid& grid);
  int find_root(int cell);

  std::array<int, kMaxAppearedCellCount> words_{};
  std::array<int, kMaxAppearedCellCount> parents_{};  ///< A disjoint-set forest. A parent never follows its child.
  std::array<int, kMaxAppearedCellCount> detection_indices_{};
  std::array<Detection, kMaxAppearedCellCount> detections_;
};

}  // namespace tussock
