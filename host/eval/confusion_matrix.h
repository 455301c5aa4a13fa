#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "eval/rate.h"

namespace tussock::eval {

/// Counts terrain cells by true and predicted class. Classes are numbered from 1, and predicted class 0 is unknown.
/// Rates cover only the classified cells, which are those with a prediction other than unknown.
class ConfusionMatrix {
 public:
  static constexpr int kConfidenceLevelCount = 256;

  explicit ConfusionMatrix(int class_count)
      : class_count_(class_count), counts_((class_count + 1) * (class_count + 1)) {}

  /// `cell_count` may be fractional.
  void add_cells(int true_class, int predicted_class, double cell_count, std::uint8_t confidence = 0);
  ConfusionMatrix& operator+=(const ConfusionMatrix& other);

  int class_count() const { return class_count_; }
  double get_count(int true_class, int predicted_class) const;
  double count_cells(int true_class) const;
  /// Returns the number of correctly or incorrectly classified cells that have this confidence, from 0 to 255.
  double get_count_by_confidence(int confidence, bool is_correct) const;

  Rate compute_true_positive_rate(int true_class) const;
  Rate compute_mean_true_positive_rate() const;
  Rate compute_accuracy() const;
  /// Returns the fraction of all cells that are classified.
  Rate compute_coverage() const;
  Rate compute_mean_confidence() const;
  /// Returns the expected calibration error: the mean gap between confidence and accuracy, over ten confidence bins.
  Rate compute_calibration_error() const;

 private:
  double count_classified_cells(int true_class) const { return count_cells(true_class) - get_count(true_class, 0); }
  double count_classified_cells() const;

  int class_count_;
  // Counts are in fixed point, so that the sums do not depend on the order of additions.
  std::vector<std::uint64_t> counts_;
  std::array<std::array<std::uint64_t, 2>, kConfidenceLevelCount> counts_by_confidence_{};
};

}  // namespace tussock::eval
