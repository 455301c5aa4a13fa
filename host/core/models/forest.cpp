#include "core/models/forest.h"

#include <algorithm>
#include <cmath>

#include "tussock/error.h"

namespace tussock {

void require_valid_model(bool condition, const std::string& requirement) {
  if (!condition) throw Error("the model is not valid: " + requirement);
}

void validate(const Forest& forest, int feature_count) {
  constexpr float kMaxMagnitude = 1e6F;
  require_valid_model(forest.features == feature_count, "a forest takes " + std::to_string(forest.features) +
                                                            " features, but its settings give " +
                                                            std::to_string(feature_count));
  require_valid_model(forest.depth >= Forest::kMinDepth && forest.depth <= Forest::kMaxDepth,
                      "Forest::depth is " + std::to_string(forest.depth) + ", but must be from 4 to 6");
  require_valid_model(
      forest.trees_per_output >= 0 && forest.trees_per_output <= Forest::kMaxTreesPerOutput,
      "Forest::trees_per_output is " + std::to_string(forest.trees_per_output) + ", but must be from 0 to 4096");
  const std::size_t tree_count = forest.bias.size() * forest.trees_per_output;
  require_valid_model(
      forest.leaves.size() == tree_count * forest.leaves_per_tree() &&
          forest.splits.size() == tree_count * (forest.leaves_per_tree() - 1),
      "the sizes of Forest::splits and Forest::leaves must match the tree count, " + std::to_string(tree_count));
  require_valid_model(
      std::ranges::all_of(forest.splits, [&](const Forest::Split& split) { return split.feature < feature_count; }),
      "the feature index of each split must be less than " + std::to_string(feature_count));
  const auto is_in_range = [&](float value) { return std::abs(value) < kMaxMagnitude; };
  require_valid_model(is_in_range(forest.leaf_step) && std::ranges::all_of(forest.bias, is_in_range),
                      "Forest::leaf_step and Forest::bias must be less than 1e6 in magnitude");
}

}  // namespace tussock
