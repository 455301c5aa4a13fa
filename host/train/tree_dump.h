#pragma once

#include <span>
#include <string>
#include <vector>

#include "tussock/forest.h"

namespace tussock::train {

/// Converts XGBoost's JSON dumps, one per tree, to complete trees with 8-bit leaves. The quantisation error of each
/// leaf is at most half of the forest's `leaf_step`.
Forest parse_tree_dumps(std::span<const std::vector<std::string>> dumps_by_output, int feature_count, int depth);

}  // namespace tussock::train
