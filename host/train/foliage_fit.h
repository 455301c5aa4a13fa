// Fits each Hough detector's mean peak response to foliage as a function of range: section 5.2 and figure 5 of
// Morris (2016).
#pragma once

#include <array>
#include <cstddef>

#include "tussock/detector.h"

namespace tussock::train {

/// A least-squares fit of piecewise-linear curves. It accumulates the normal equations, so its size is constant.
class FoliageFit {
 public:
  static constexpr std::size_t kMinCellCount = 100;

  void add_cell(float range_m, const std::array<float, kDetectorCount>& response);

  /// Knots without cells are interpolated linearly, or extrapolated as a constant.
  /// Throws `Error` if fewer than `kMinCellCount` cells were added.
  std::array<ResponseCurve, kDetectorCount> fit_curves() const;

  /// Each cell counts towards its nearest knot.
  const std::array<std::size_t, kResponseKnotCount>& knot_cell_counts() const { return knot_cell_counts_; }

 private:
  using KnotSums = std::array<double, kResponseKnotCount>;

  std::array<std::size_t, kResponseKnotCount> knot_cell_counts_{};
  std::array<KnotSums, kResponseKnotCount> normal_matrix_{};
  std::array<KnotSums, kDetectorCount> right_hand_sides_{};
};

}  // namespace tussock::train
