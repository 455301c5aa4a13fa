#include "eval/frame_batch.h"

#include <map>

namespace tussock::eval {

std::vector<FrameBatch> make_batches(std::span<const LabelledSequence> sequences, const FoldSelector& select_fold) {
  constexpr std::size_t kMaxBatchFrameCount = 16;
  std::vector<FrameBatch> batches;
  for (std::size_t sequence_index = 0; sequence_index < sequences.size(); ++sequence_index) {
    std::map<int, std::size_t> fold_to_open_batch;
    for (std::size_t frame_index = 0; frame_index < sequences[sequence_index].frames.size(); ++frame_index) {
      const int fold = select_fold(sequence_index, frame_index);
      if (fold < 0) continue;
      const auto [open_batch, is_new] = fold_to_open_batch.emplace(fold, batches.size());
      if (is_new) batches.push_back({sequence_index, fold, {}});
      std::vector<std::size_t>& frame_indices = batches[open_batch->second].frame_indices;
      frame_indices.push_back(frame_index);
      if (frame_indices.size() == kMaxBatchFrameCount) fold_to_open_batch.erase(open_batch);
    }
  }
  return batches;
}

std::vector<FrameBatch> make_batches(std::span<const LabelledSequence> sequences) {
  return make_batches(sequences, [](std::size_t /*sequence_index*/, std::size_t /*frame_index*/) { return 0; });
}

}  // namespace tussock::eval
