#include "train/sample_pool.h"

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "common/hash.h"

namespace tussock::train {
namespace {

TEST(SamplePool, SelectionIsBoundedBalancedAndFiltered) {
  SamplePool pool(3, 3, 1, 40);
  // The single feature of a sample is the index of its sequence.
  const auto add_samples = [&](std::uint8_t sequence_index, int class_index, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      pool.add_sample(sequence_index, 0, class_index, hash_keys({sequence_index, i}), &sequence_index);
    }
  };
  add_samples(0, 0, 1000);
  add_samples(1, 0, 30);
  add_samples(2, 0, 1000);
  add_samples(0, 2, 10);
  const SamplePool::Selection selection =
      pool.select_samples([](std::size_t sequence_index, std::size_t /*frame_index*/) { return sequence_index != 2; });
  const TrainingSet& set = selection.set;
  EXPECT_EQ(selection.classes, (std::vector<std::uint8_t>{0, 2}));
  ASSERT_EQ(set.size(), 50U);
  EXPECT_EQ(std::ranges::count(set.values, 1), 20);
  EXPECT_EQ(std::ranges::count(set.values, 2), 0);
  EXPECT_NEAR(std::accumulate(set.weights.begin(), set.weights.begin() + 40, 0.0), 25, 1e-4);
  EXPECT_NEAR(std::accumulate(set.weights.begin() + 40, set.weights.end(), 0.0), 25, 1e-4);
}

}  // namespace
}  // namespace tussock::train
