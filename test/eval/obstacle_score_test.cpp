#include "eval/obstacle_score.h"

#include <array>
#include <vector>

#include <gtest/gtest.h>

namespace tussock::eval {
namespace {

struct ScoredPoint {
  std::uint16_t true_id;
  float range_m;
  Label label;
  float score;
};

constexpr std::array<ScoredPoint, 14> kScoredPoints{{
    {30, 10, Label::kCurvedObstacle, 0.95F},  // Person.
    {70, 10, Label::kFlatObstacle, 0.85F},    // Foliage.
    {71, 10, Label::kCurvedObstacle, 0.65F},  // Trunk.
    {50, 10, Label::kFlatObstacle, 0.65F},    // Building, with the same score as the trunk.
    {70, 10, Label::kUnknown, 0.5F},
    {254, 10, Label::kFoliage, 0.25F},  // Moving person.
    {70, 10, Label::kFoliage, 0.15F},
    {70, 10, Label::kGround, 0},
    {10, 10, Label::kGround, 0},  // Car.
    {40, 10, Label::kGround, 0},  // Road.
    {0, 10, Label::kGround, 0},   // Unlabelled.
    {40, 40, Label::kUnknown, 0.5F},
    {72, 40, Label::kGround, 0},
    {50, 30, Label::kGround, 0},
}};

/// Scores `kScoredPoints` in two halves, so that the tests also cover merging.
ObstacleScore make_example_score() {
  std::array<ObstacleScore, 2> halves;
  for (std::size_t i = 0; i < kScoredPoints.size(); ++i) {
    const auto [true_id, range_m, label, score] = kScoredPoints[i];
    halves[i % 2].add_point(true_id, range_m, label, score);
  }
  return halves[0] += halves[1];
}

TEST(ObstacleScore, MetricsMatchAWorkedExample) {
  const ObstacleMetrics metrics = make_example_score().compute_metrics();
  EXPECT_EQ(metrics.ground_f1, 2.0 * 2 / (3 + 4));
  EXPECT_NEAR(metrics.obstacle_ap.value_or(0), (1 + 2 * 3 / 4.0 + 4 / 6.0 + 5 / 9.0) / 5, 1e-12);
  EXPECT_EQ(metrics.curved_ap, 0.5);
  EXPECT_EQ(metrics.solid_found, 0.6);
  EXPECT_EQ(metrics.curved_found, 1.0);
  EXPECT_EQ(metrics.person_found, 0.5);
  EXPECT_EQ(metrics.solid_called_foliage, 0.2);
  EXPECT_EQ(metrics.solid_called_ground, 0.2);
  EXPECT_EQ(metrics.person_called_foliage, 0.5);
  EXPECT_EQ(metrics.foliage_passable, 0.5);
  EXPECT_EQ(metrics.foliage_called_ground, 0.25);
  EXPECT_NEAR(metrics.calibration_error.value_or(0), (0.05 + 0.85 + 2 * 0.35 + 0.5 + 0.75 + 0.15 + 2 * 0.5) / 9, 1e-6);
  EXPECT_FALSE(metrics.cell_obstacle_ap);
}

TEST(ObstacleScore, TradeOffDoesNotRelabelGroundOrUnknownPoints) {
  const std::vector<OperatingPoint> curve = make_example_score().compute_trade_off();
  using Rates = std::vector<Rate>;
  const auto get_rates = [&](int threshold_percent) {
    const OperatingPoint& point = curve.at(threshold_percent);
    return Rates{point.foliage_passable, point.solid_called_foliage, point.person_called_foliage};
  };
  EXPECT_EQ(get_rates(0), (Rates{0.25, 0.0, 0.0}));
  EXPECT_EQ(get_rates(25), (Rates{0.5, 0.0, 0.0}));
  EXPECT_EQ(get_rates(26), (Rates{0.5, 0.2, 0.5}));
  EXPECT_EQ(get_rates(70), (Rates{0.5, 0.6, 0.5}));
  EXPECT_EQ(get_rates(100), (Rates{0.75, 0.8, 1.0}));
}

TEST(ObstacleScore, RanksCellScoresOfEitherSign) {
  ObstacleScore score;
  score.add_cell(50, 5, 2);
  score.add_cell(70, 5, -0.01F);
  score.add_cell(80, 5, -0.02F);
  score.add_cell(70, 5, -3);
  score.add_cell(40, 5, 9);
  score.add_cell(70, 31, 9);
  const ObstacleMetrics metrics = score.compute_metrics();
  EXPECT_NEAR(metrics.cell_obstacle_ap.value_or(0), (1 + 2 / 3.0) / 2, 1e-12);
  EXPECT_EQ(metrics.cell_curved_ap, 0.5);
  EXPECT_FALSE(metrics.obstacle_ap);
  EXPECT_FALSE(metrics.solid_found);
}

TEST(ObstacleScore, ResolvesScoresNearOne) {
  ObstacleScore score;
  score.add_point(50, 5, Label::kFlatObstacle, 1);
  score.add_point(50, 5, Label::kFlatObstacle, 0.99999F);
  score.add_point(70, 5, Label::kFlatObstacle, 0.99998F);
  EXPECT_EQ(score.compute_metrics().obstacle_ap, 1.0);
}

}  // namespace
}  // namespace tussock::eval
