#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "eval/labelled_sequence.h"

namespace tussock::eval {

/// Up to 16 frames of one sequence and one fold, which one task processes with one pipeline.
struct FrameBatch {
  std::size_t sequence_index = 0;
  int fold = 0;
  std::vector<std::size_t> frame_indices;
};

/// Returns the fold of a frame, or a negative number to skip the frame.
using FoldSelector = std::function<int(std::size_t sequence_index, std::size_t frame_index)>;

std::vector<FrameBatch> make_batches(std::span<const LabelledSequence> sequences, const FoldSelector& select_fold);

/// Batches every frame, in fold 0.
std::vector<FrameBatch> make_batches(std::span<const LabelledSequence> sequences);

}  // namespace tussock::eval
