#include "eval/cell_truth.h"

#include <algorithm>

namespace tussock::eval {

CellTruth::CellTruth(const LabelledFrame& frame, const io::ClassTable& class_table, const TerrainGrid& grid,
                     const TerrainSamples& samples)
    : class_count_(static_cast<int>(class_table.names.size())),
      cell_count_(grid.rows * grid.columns),
      is_image_only_(!frame.has_scan),
      histograms_(cell_count_ * (class_count_ + 1)) {
  const auto increment_count = [&](int cell, int true_class) { ++histograms_[get_offset(cell) + true_class]; };
  for (std::size_t point = 0; point < samples.point_to_cell.size(); ++point) {
    if (const int cell = samples.point_to_cell[point]; cell >= 0) {
      increment_count(cell, class_table.point_id_to_class[frame.point_ids[point]]);
    }
  }
  const int cell_size_px = static_cast<int>(grid.cell_size);
  for (int y = 0; y < frame.mask.height; ++y) {
    for (int x = 0; x < frame.mask.width; ++x) {
      increment_count(y / cell_size_px * grid.columns + x / cell_size_px,
                      class_table.mask_id_to_class[frame.mask.at(x, y)]);
    }
  }
}

int CellTruth::find_most_frequent_class(int cell) const {
  const int* histogram = &histograms_[get_offset(cell)];
  const int* peak = std::max_element(histogram + 1, histogram + 1 + class_count_);
  return *peak > 0 ? static_cast<int>(peak - histogram) : 0;
}

int CellTruth::get_training_class(int cell) const {
  constexpr double kMinClassFraction = 0.6;
  int total_count = 0;
  for (int true_class = 0; true_class <= class_count_; ++true_class) total_count += get_count(cell, true_class);
  const int most_frequent_class = find_most_frequent_class(cell);
  return get_count(cell, most_frequent_class) >= kMinClassFraction * total_count ? most_frequent_class : 0;
}

void CellTruth::keep_cells_in_view(const TerrainSamples& samples) {
  for (int cell = 0; cell < cell_count_; ++cell) {
    if (!std::ranges::binary_search(samples.image.cells, cell)) {
      std::fill_n(&histograms_[get_offset(cell)], class_count_ + 1, 0);
    }
  }
}

void CellTruth::score_grid(const TerrainGrid& grid, ConfusionMatrix& confusion) const {
  const double pixels_per_cell = grid.cell_size * grid.cell_size;
  for (int cell = 0; cell < cell_count_; ++cell) {
    const int predicted_class = grid.terrain[cell];
    if (is_image_only_) {
      for (int true_class = 1; true_class <= class_count_; ++true_class) {
        confusion.add_cells(true_class, predicted_class, get_count(cell, true_class) / pixels_per_cell,
                            grid.confidence[cell]);
      }
    } else if (const int true_class = find_most_frequent_class(cell); true_class > 0) {
      confusion.add_cells(true_class, predicted_class, 1, grid.confidence[cell]);
    }
  }
}

}  // namespace tussock::eval
