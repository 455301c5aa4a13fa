#pragma once

#include <vector>

#include "eval/confusion_matrix.h"
#include "eval/labelled_sequence.h"
#include "io/class_file.h"
#include "tussock/result.h"
#include "tussock/terrain_samples.h"

namespace tussock::eval {

/// The ground truth of a frame's terrain grid: per cell, a histogram of the classes of its points or mask pixels.
/// Classes are numbered from 1, and 0 means unlabelled.
class CellTruth {
 public:
  CellTruth(const LabelledFrame& frame, const io::ClassTable& class_table, const TerrainGrid& grid,
            const TerrainSamples& samples);

  /// Returns the class of at least 60% of the cell's points or pixels, or 0 if there is none.
  int get_training_class(int cell) const;

  /// Clears the histograms of the cells that no camera observed.
  void keep_cells_in_view(const TerrainSamples& samples);

  /// Adds the predictions in `grid` to `confusion`. A cell of a scan counts once, with its most frequent class.
  /// A mask pixel counts as its fraction of a cell.
  void score_grid(const TerrainGrid& grid, ConfusionMatrix& confusion) const;

 private:
  int get_offset(int cell) const { return cell * (class_count_ + 1); }
  int get_count(int cell, int true_class) const { return histograms_[get_offset(cell) + true_class]; }
  int find_most_frequent_class(int cell) const;

  int class_count_;
  int cell_count_;
  bool is_image_only_;
  std::vector<int> histograms_;  ///< `class_count_ + 1` counts per cell.
};

}  // namespace tussock::eval
