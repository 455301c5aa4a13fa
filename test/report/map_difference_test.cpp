#include <array>
#include <cmath>

#include <gtest/gtest.h>

#include "eval/result_difference.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

TEST(ResultDifference, ComparesEveryMapLayer) {
  const std::array<std::uint8_t, 2> bytes{0, 1};
  for (const auto layer : {&Map::slope_deg, &Map::step_cm, &Map::solid, &Map::foliage_height_cm, &Map::terrain,
                           &Map::confidence, &Map::moving}) {
    Result a;
    Result b;
    a.map.*layer = {bytes.data(), 1};
    b.map.*layer = {&bytes[1], 1};
    EXPECT_PRED_FORMAT2(IsSubstring, "the maps differ", eval::describe_result_difference(a, b));
  }
  const std::array<float, 3> floats{NAN, NAN, 0};
  for (const auto layer : {&Map::ground_z_m, &Map::age_s}) {
    Result a;
    Result b;
    a.map.*layer = {floats.data(), 1};
    b.map.*layer = {&floats[1], 1};
    EXPECT_EQ(eval::describe_result_difference(a, b), "");
    b.map.*layer = {&floats[2], 1};
    EXPECT_NE(eval::describe_result_difference(a, b), "");
  }
  const std::int8_t cost = 0;
  Result with_cost;
  with_cost.map.cost = {&cost, 1};
  EXPECT_EQ(eval::describe_result_difference({}, with_cost), "the maps differ in cost");
}

TEST(ResultDifference, ComparesTheMapFrame) {
  Result levelled;
  levelled.map.T_map_world.rows[2][2] = -1;
  EXPECT_EQ(eval::describe_result_difference({}, levelled), "the maps differ in T_map_world");
}

TEST(ResultDifference, ComparesEveryMemberOfThePoseCorrection) {
  Result original;
  original.pose_correction = PoseCorrection{};
  EXPECT_EQ(eval::describe_result_difference(original, original), "");
  EXPECT_EQ(eval::describe_result_difference({}, original), "pose_correction differs");
  for (const auto member : {&PoseCorrection::height_m, &PoseCorrection::roll_deg, &PoseCorrection::pitch_deg,
                            &PoseCorrection::residual_m}) {
    PoseCorrection correction;
    correction.*member = -0.0F;
    Result modified;
    modified.pose_correction = correction;
    EXPECT_EQ(eval::describe_result_difference(original, modified), "pose_correction differs");
  }
}

}  // namespace
}  // namespace tussock::test
