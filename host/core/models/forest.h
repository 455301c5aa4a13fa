// Serialisation and validation of a `Forest`.
#pragma once

#include <string>

#include "tussock/forest.h"

namespace tussock {

template <class Archive>
void serialize(Archive& archive, Forest::Split& split) {
  archive(split.feature, split.threshold);
}

template <class Archive>
void serialize(Archive& archive, Forest& forest) {
  archive(forest.features, forest.depth, forest.trees_per_output, forest.leaf_step, forest.bias, forest.splits,
          forest.leaves);
}

/// Throws `Error` with `requirement` in its message unless `condition` is true.
void require_valid_model(bool condition, const std::string& requirement);

/// Throws `Error` unless the kernels can evaluate `forest` on samples with `feature_count` features.
void validate(const Forest& forest, int feature_count);

}  // namespace tussock
