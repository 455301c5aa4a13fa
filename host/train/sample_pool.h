#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "train/train_forest.h"

namespace tussock::train {

/// One sensor's labelled samples, in a bounded reservoir per class and sequence. A reservoir keeps the samples with the
/// smallest sort keys, so its contents do not depend on the order of insertion.
class SamplePool {
 public:
  struct Selection {
    std::vector<std::uint8_t> classes;  ///< The classes that have samples. The labels of `set` index this list.
    TrainingSet set;                    ///< Each class has the same total weight.
  };
  using FrameFilter = std::function<bool(std::size_t sequence_index, std::size_t frame_index)>;

  SamplePool(std::size_t sequence_count, int class_count, int feature_count, std::size_t max_samples_per_class);

  /// `sort_key` must be a uniformly distributed hash. `values` points to `feature_count` bytes.
  void add_sample(std::size_t sequence_index, std::size_t frame_index, int class_index, std::uint64_t sort_key,
                  const std::uint8_t* values);
  bool has_samples(std::size_t sequence_index, int class_index) const {
    return !reservoirs_[class_index][sequence_index].empty();
  }

  /// Returns the number of samples of a class that the reservoirs hold.
  std::size_t count_samples(int class_index) const;

  /// Takes the samples of each class from the sequences in round-robin order, so that long sequences do not dominate.
  Selection select_samples(const FrameFilter& is_allowed) const;

 private:
  struct Sample {
    std::size_t frame_index;
    std::vector<std::uint8_t> values;
  };
  using Reservoir = std::map<std::uint64_t, Sample>;  ///< Ordered by sort key.

  std::vector<const Sample*> select_class_samples(int class_index, const FrameFilter& is_allowed) const;

  int feature_count_;
  std::size_t max_samples_per_class_;
  std::size_t reservoir_capacity_;
  std::vector<std::vector<Reservoir>> reservoirs_;  ///< Indexed by class and then sequence.
};

}  // namespace tussock::train
