#include "train/sample_pool.h"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace tussock::train {
namespace {

/// A class's reservoirs together hold about this multiple of `max_samples_per_class`, whatever the sequence count.
constexpr std::size_t kMaxOversampling = 16;

}  // namespace

SamplePool::SamplePool(std::size_t sequence_count, int class_count, int feature_count,
                       std::size_t max_samples_per_class)
    : feature_count_(feature_count),
      max_samples_per_class_(max_samples_per_class),
      reservoir_capacity_(
          std::min(max_samples_per_class, kMaxOversampling * max_samples_per_class / sequence_count + 1)),
      reservoirs_(class_count, std::vector<Reservoir>(sequence_count)) {}

void SamplePool::add_sample(std::size_t sequence_index, std::size_t frame_index, int class_index,
                            std::uint64_t sort_key, const std::uint8_t* values) {
  Reservoir& reservoir = reservoirs_[class_index][sequence_index];
  if (reservoir.size() == reservoir_capacity_ && sort_key > reservoir.rbegin()->first) return;
  reservoir[sort_key] = {frame_index, {values, values + feature_count_}};
  if (reservoir.size() > reservoir_capacity_) reservoir.erase(std::prev(reservoir.end()));
}

std::size_t SamplePool::count_samples(int class_index) const {
  std::size_t count = 0;
  for (const Reservoir& reservoir : reservoirs_[class_index]) count += reservoir.size();
  return count;
}

std::vector<const SamplePool::Sample*> SamplePool::select_class_samples(int class_index,
                                                                        const FrameFilter& is_allowed) const {
  std::multimap<std::size_t, const Sample*> samples_by_rank;
  for (std::size_t sequence_index = 0; sequence_index < reservoirs_[class_index].size(); ++sequence_index) {
    std::size_t rank = 0;
    for (const Sample& sample : reservoirs_[class_index][sequence_index] | std::views::values) {
      if (is_allowed(sequence_index, sample.frame_index)) samples_by_rank.emplace(rank++, &sample);
    }
  }
  const auto max_count = static_cast<std::ptrdiff_t>(max_samples_per_class_);
  return {std::from_range, samples_by_rank | std::views::values | std::views::take(max_count)};
}

SamplePool::Selection SamplePool::select_samples(const FrameFilter& is_allowed) const {
  Selection selection;
  TrainingSet& set = selection.set;
  set.feature_count = feature_count_;
  for (int class_index = 0; class_index < std::ssize(reservoirs_); ++class_index) {
    const std::vector<const Sample*> samples = select_class_samples(class_index, is_allowed);
    if (samples.empty()) continue;
    for (const Sample* sample : samples) {
      set.values.append_range(sample->values);
      set.labels.push_back(static_cast<std::uint8_t>(set.class_count));
      set.weights.push_back(1 / static_cast<float>(samples.size()));
    }
    selection.classes.push_back(static_cast<std::uint8_t>(class_index));
    ++set.class_count;
  }
  for (float& weight : set.weights) weight *= static_cast<float>(set.size()) / static_cast<float>(set.class_count);
  return selection;
}

}  // namespace tussock::train
