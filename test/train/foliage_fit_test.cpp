#include "train/foliage_fit.h"

#include <gtest/gtest.h>

#include "tussock/error.h"

namespace tussock::train {
namespace {

/// Adds pairs of cells, 0.05 above and below a line of response against range. Detector d has an offset of d / 100.
void add_cells_along_line(FoliageFit& fit, float start_m, float end_m, float start_response, float end_response) {
  constexpr int kStepCount = 5000;
  for (int step = 0; step <= kStepCount; ++step) {
    const float fraction = static_cast<float>(step) / kStepCount;
    for (const float noise : {-0.05F, 0.05F}) {
      std::array<float, kDetectorCount> response{};
      for (int detector = 0; detector < kDetectorCount; ++detector) {
        response[detector] =
            start_response + fraction * (end_response - start_response) + noise + static_cast<float>(detector) / 100;
      }
      fit.add_cell(start_m + fraction * (end_m - start_m), response);
    }
  }
}

void expect_curves(const FoliageFit& fit, const ResponseCurve& expected) {
  const auto curves = fit.fit_curves();
  for (int detector = 0; detector < kDetectorCount; ++detector) {
    for (int knot = 0; knot < kResponseKnotCount; ++knot) {
      EXPECT_NEAR(curves[detector][knot], expected[knot] + static_cast<float>(detector) / 100, 0.002)
          << "detector " << detector << ", knot " << knot;
    }
  }
}

TEST(FoliageFit, RecoversAPiecewiseLinearCurveFromNoisyCells) {
  FoliageFit fit;
  add_cells_along_line(fit, 0, 10, 0.1F, 0.5F);
  add_cells_along_line(fit, 10, 30, 0.5F, 0.3F);
  expect_curves(fit, {0.1F, 0.3F, 0.5F, 0.45F, 0.4F, 0.35F, 0.3F});
}

TEST(FoliageFit, InterpolatesGapsAndExtrapolatesAsAConstant) {
  FoliageFit fit;
  add_cells_along_line(fit, 5, 10, 0.1F, 0.2F);
  add_cells_along_line(fit, 20, 25, 0.4F, 0.5F);
  expect_curves(fit, {0.1F, 0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.5F});
  EXPECT_EQ(fit.knot_cell_counts()[3], 0U);
}

TEST(FoliageFit, OneOutlierBarelyMovesAKnot) {
  FoliageFit fit;
  add_cells_along_line(fit, 0, 25, 0.1F, 0.1F);
  fit.add_cell(25.1F, {1, 1, 1, 1, 1, 1});
  EXPECT_NEAR(fit.fit_curves()[0].back(), 0.1, 0.01);
}

TEST(FoliageFit, RequiresTheMinimumCellCount) {
  FoliageFit fit;
  for (std::size_t i = 1; i < FoliageFit::kMinCellCount; ++i) fit.add_cell(30.0F, {0.25F});
  EXPECT_THROW(fit.fit_curves(), Error);
  fit.add_cell(2 * 30.0F, {0.25F});
  EXPECT_EQ(fit.fit_curves()[0].front(), 0.25F);
}

}  // namespace
}  // namespace tussock::train
