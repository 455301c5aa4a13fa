#include "core/map/detections.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace tussock {
namespace {

Eigen::Vector2i get_column_and_row(int word, const MapGrid& grid) {
  const int index = word >> AppearedCell::kIndexShift;
  return {index % grid.side, index / grid.side};
}

Eigen::Vector2d get_cell_center_m(int word, const MapGrid& grid) {
  return grid.origin_m + (get_column_and_row(word, grid).cast<double>().array() + 0.5).matrix() * grid.cell_size_m;
}

}  // namespace

std::span<const Detection> DetectionFinder::find_detections(const MapCounters& counters, const MapGrid& grid) {
  const int cell_count = counters.appeared_cell_count;
  if (cell_count > kMaxAppearedCellCount) return {};
  std::copy_n(counters.appeared_cells, cell_count, words_.begin());
  std::sort(words_.begin(), words_.begin() + cell_count);
  link_nearby_cells(cell_count, grid);

  int detection_count = 0;
  for (int cell = 0; cell < cell_count; ++cell) {
    const int root = find_root(cell);
    if (root == cell) detections_[detection_count] = {};
    detection_indices_[cell] = root == cell ? detection_count++ : detection_indices_[root];
    const int word = words_[cell];
    Detection& detection = detections_[detection_indices_[cell]];
    detection.center_m += (get_cell_center_m(word, grid) - detection.center_m) / ++detection.cell_count;
    detection.height_m = std::max(
        detection.height_m, static_cast<float>(word & AppearedCell::kHeightMask) / AppearedCell::kHeightStepsPerM);
    detection.is_certain |= (word & AppearedCell::kCertainBit) != 0;
    detection.touches_static |= (word & AppearedCell::kTouchesStaticBit) != 0;
    detection.touches_hidden |= (word & AppearedCell::kTouchesHiddenBit) != 0;
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    Detection& detection = detections_[detection_indices_[cell]];
    const double distance_m = (get_cell_center_m(words_[cell], grid) - detection.center_m).norm();
    detection.radius_m = std::max(detection.radius_m, distance_m + grid.cell_size_m);
  }
  return std::span(detections_).first(detection_count);
}

void DetectionFinder::link_nearby_cells(int cell_count, const MapGrid& grid) {
  constexpr double kMaxLinkM = 0.4;
  const long max_link_cells = std::max(std::lround(kMaxLinkM / grid.cell_size_m), 1L);
  for (int cell = 0; cell < cell_count; ++cell) {
    parents_[cell] = cell;
    const Eigen::Vector2i position = get_column_and_row(words_[cell], grid);
    for (int other = cell - 1; other >= 0; --other) {
      const Eigen::Vector2i offset = position - get_column_and_row(words_[other], grid);
      if (offset.y() > max_link_cells) break;
      if (std::abs(offset.x()) > max_link_cells) continue;
      const int root = find_root(cell);
      const int other_root = find_root(other);
      parents_[std::max(root, other_root)] = std::min(root, other_root);
    }
  }
}

int DetectionFinder::find_root(int cell) {
  while (parents_[cell] != cell) cell = parents_[cell] = parents_[parents_[cell]];
  return cell;
}

}  // namespace tussock
