// Tests the grouping of appeared cells into detections.
#include "core/map/detections.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace tussock::test {
namespace {

constexpr int kDetectionGridSide = 64;

int make_cell_word(int column, int row, int attributes = 0) {
  return (row * kDetectionGridSide + column) << AppearedCell::kIndexShift | attributes;
}

/// As in the kernel, the count includes the words that exceed the capacity.
std::vector<Detection> group_cells(const std::vector<int>& words) {
  MapCounters counters{};
  counters.appeared_cell_count = static_cast<int>(words.size());
  std::copy_n(words.begin(), std::min(counters.appeared_cell_count, kMaxAppearedCellCount), counters.appeared_cells);
  DetectionFinder finder;
  const auto detections = finder.find_detections(counters, {{100, -50}, 0.2, kDetectionGridSide});
  return {detections.begin(), detections.end()};
}

TEST(DetectionFinder, MergesAttributesOfAdjacentCells) {
  const auto detections =
      group_cells({make_cell_word(10, 20, 5 | AppearedCell::kTouchesHiddenBit), make_cell_word(11, 20, 17),
                   make_cell_word(12, 20, 3), make_cell_word(30, 20, AppearedCell::kTouchesStaticBit)});
  ASSERT_EQ(detections.size(), 2U);
  EXPECT_EQ(detections[0].cell_count, 3);
  EXPECT_NEAR(detections[0].center_m.x(), 102.3, 1e-9);
  EXPECT_NEAR(detections[0].center_m.y(), -45.9, 1e-9);
  EXPECT_NEAR(detections[0].radius_m, 0.4, 1e-9);
  EXPECT_FLOAT_EQ(detections[0].height_m, 1.7F);
  EXPECT_TRUE(detections[0].touches_hidden && !detections[0].touches_static);
  EXPECT_TRUE(detections[1].touches_static && !detections[1].touches_hidden);
}

TEST(DetectionFinder, LinksCellsAcrossGapOfOneCellOnly) {
  EXPECT_EQ(group_cells({make_cell_word(10, 10), make_cell_word(8, 12)}).size(), 1U);
  EXPECT_EQ(group_cells({make_cell_word(10, 10), make_cell_word(13, 10)}).size(), 2U);
  EXPECT_EQ(group_cells({make_cell_word(10, 10), make_cell_word(10, 13)}).size(), 2U);
  EXPECT_EQ(group_cells({make_cell_word(kDetectionGridSide - 1, 10), make_cell_word(0, 11)}).size(), 2U);
}

TEST(DetectionFinder, ResultIsIndependentOfCellOrder) {
  // The third cell joins the first two.
  std::vector words{make_cell_word(10, 10), make_cell_word(14, 10), make_cell_word(12, 11), make_cell_word(40, 11),
                    make_cell_word(41, 12)};
  const auto expected = group_cells(words);
  ASSERT_EQ(expected.size(), 2U);
  const auto are_equal = [](const Detection& a, const Detection& b) {
    return a.center_m == b.center_m && a.radius_m == b.radius_m && a.cell_count == b.cell_count;
  };
  while (std::ranges::next_permutation(words).found)
    ASSERT_TRUE(std::ranges::equal(group_cells(words), expected, are_equal));
}

TEST(DetectionFinder, AcceptsFullListAndIgnoresOverflowedList) {
  std::vector<int> words(kMaxAppearedCellCount);
  for (int i = 0; i < kMaxAppearedCellCount; ++i) words[i] = make_cell_word(i % 32, i / 32);
  const auto detections = group_cells(words);
  ASSERT_EQ(detections.size(), 1U);
  EXPECT_EQ(detections[0].cell_count, kMaxAppearedCellCount);
  words.push_back(make_cell_word(50, 50));
  EXPECT_TRUE(group_cells(words).empty());
}

}  // namespace
}  // namespace tussock::test
