#include "train/foliage_fit.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>

#include <Eigen/Cholesky>

#include "tussock/error.h"

namespace tussock::train {
namespace {

using KnotVector = Eigen::Matrix<double, kResponseKnotCount, 1>;
using KnotMatrix = Eigen::Matrix<double, kResponseKnotCount, kResponseKnotCount>;

/// The weight, in cells, of the squared difference between adjacent knots. It determines knots with few or no cells.
constexpr double kSmoothnessWeight = 5;

/// Four decimals exceed the precision of the fit, and keep the configuration file readable.
float round_response(double response) {
  return static_cast<float>(std::round(std::clamp(response, 0.0, 1.0) * 1e4) / 1e4);
}

}  // namespace

void FoliageFit::add_cell(float range_m, const std::array<float, kDetectorCount>& response) {
  const double position = std::clamp(range_m / kKnotSpacingM, 0.0F, kResponseKnotCount - 1.0F);
  const int first_knot = std::min(static_cast<int>(position), kResponseKnotCount - 2);
  const std::array<double, 2> weights{first_knot + 1 - position, position - first_knot};
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) normal_matrix_[first_knot + i][first_knot + j] += weights[i] * weights[j];
    for (int detector = 0; detector < kDetectorCount; ++detector) {
      right_hand_sides_[detector][first_knot + i] += weights[i] * response[detector];
    }
  }
  ++knot_cell_counts_[std::lround(position)];
}

std::array<ResponseCurve, kDetectorCount> FoliageFit::fit_curves() const {
  const std::size_t cell_count = std::ranges::fold_left(knot_cell_counts_, 0UZ, std::plus<>());
  if (cell_count < kMinCellCount) {
    throw Error(
        std::format("only {} cells are labelled as foliage, but the fit needs {}; add scans, or check --foliage-ids",
                    cell_count, kMinCellCount));
  }
  KnotMatrix matrix;
  for (int knot = 0; knot < kResponseKnotCount; ++knot) matrix.col(knot) = KnotVector::Map(normal_matrix_[knot].data());
  for (int knot = 0; knot + 1 < kResponseKnotCount; ++knot) {
    matrix.block<2, 2>(knot, knot) += kSmoothnessWeight * (Eigen::Matrix2d() << 1, -1, -1, 1).finished();
  }

  const Eigen::LLT<KnotMatrix> solver(matrix);
  std::array<ResponseCurve, kDetectorCount> curves{};
  for (int detector = 0; detector < kDetectorCount; ++detector) {
    const KnotVector knots = solver.solve(KnotVector::Map(right_hand_sides_[detector].data()));
    for (int knot = 0; knot < kResponseKnotCount; ++knot) curves[detector][knot] = round_response(knots[knot]);
  }
  return curves;
}

}  // namespace tussock::train
