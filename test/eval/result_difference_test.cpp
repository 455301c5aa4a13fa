#include "eval/result_difference.h"

#include <array>

#include <gtest/gtest.h>

namespace tussock::eval {
namespace {

TEST(ResultDifference, DetectsAChangeInEachOutputAndIgnoresTimes) {
  const std::array labels{Label::kGround, Label::kFoliage};
  const std::array scores{0.0F, -0.0F};
  Result original;
  original.label = {labels.data(), 1};
  original.score = {scores.data(), 1};
  const auto describe_change = [&](const auto& modify) {
    Result modified = original;
    modify(modified);
    return describe_result_difference(original, modified);
  };
  EXPECT_EQ(describe_change([](Result& result) { result.stage_ms[0] = 1; }), "");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "1 differ in label",
                      describe_change([&](Result& result) { result.label = {&labels[1], 1}; }));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "1 in score",
                      describe_change([&](Result& result) { result.score = {&scores[1], 1}; }));
  EXPECT_NE(describe_change([](Result& result) { result.status = Status::kOk; }), "");
  EXPECT_NE(describe_change([](Result& result) { result.label_counts[1] = 1; }), "");
  const std::uint8_t id = 1;
  EXPECT_NE(describe_change([&](Result& result) { result.terrain = {&id, 1}; }), "");
  EXPECT_NE(describe_change([&](Result& result) { result.terrain_grid.terrain = {&id, 1}; }), "");
  EXPECT_NE(describe_change([&](Result& result) { result.terrain_grid.confidence = {&id, 1}; }), "");
  EXPECT_NE(describe_change([](Result& result) { result.lidar_height_m = 1; }), "");
}

}  // namespace
}  // namespace tussock::eval
