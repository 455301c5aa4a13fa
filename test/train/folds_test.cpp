#include "train/folds.h"

#include <algorithm>

#include <gtest/gtest.h>

namespace tussock::train {
namespace {

using FoldLists = std::vector<std::vector<int>>;

TEST(Folds, SequencesOfOneSiteAreInOneFold) {
  const Folds folds = make_folds({{"/a/00", 2, 3}, {"/a/00-lidar-only", 1, 3}, {"/a/001", 1, 3}, {"/b/00-x", 1, 3}},
                                 FoldProtocol::kSites, 1);
  EXPECT_EQ(folds.count, 3);
  EXPECT_EQ(folds.frame_folds, (FoldLists{{0, 0}, {0}, {1}, {2}}));
}

TEST(Folds, TheOnlySiteWithSomeClassIsSplitIntoBlocks) {
  const Folds folds = make_folds({{"/a", 10, 0b101}, {"/b", 2, 0b011}, {"/c", 2, 0b011}}, FoldProtocol::kSites, 1);
  EXPECT_EQ(folds.frame_folds, (FoldLists{{0, 0, 1, 1, 2, 2, 3, 3, 4, 4}, {0, 0}, {1, 1}}));
  EXPECT_EQ(make_folds({{"/single", 3, 3}}, FoldProtocol::kSites, 1).frame_folds, (FoldLists{{0, 1, 2}}));
}

TEST(Folds, OneFrameOrNoProtocolGivesNoFolds) {
  EXPECT_EQ(make_folds({{"/single", 1, 3}}, FoldProtocol::kSites, 1).count, 0);
  EXPECT_EQ(make_folds({{"/a", 30, 3}}, FoldProtocol::kNone, 1).count, 0);
}

TEST(Folds, RandomFoldsAreBalancedAndDeterminedByTheSeed) {
  const auto assign_frames = [](std::uint32_t seed) {
    return make_folds({{"/a", 30, 3}}, FoldProtocol::kFrames, seed).frame_folds[0];
  };
  const std::vector<int> first = assign_frames(1);
  for (int fold = 0; fold < 10; ++fold) EXPECT_EQ(std::ranges::count(first, fold), 3);
  EXPECT_EQ(first, assign_frames(1));
  EXPECT_NE(first, assign_frames(2));
}

}  // namespace
}  // namespace tussock::train
