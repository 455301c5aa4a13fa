#include "train/tree_dump.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

namespace tussock::train {
namespace {

/// A complete binary tree in heap order: the root is node 1, and node n has the children 2n and 2n + 1.
struct CompleteTree {
  std::vector<Forest::Split> splits;
  std::vector<double> leaves;

  explicit CompleteTree(int depth) : splits((1 << depth) - 1), leaves(1 << depth) {}

  void fill_subtree(const nlohmann::json& dump, std::size_t node) {
    if (node >= leaves.size()) {
      leaves[node - leaves.size()] = dump.at("leaf").get<double>();
    } else if (dump.contains("leaf")) {
      fill_subtree(dump, 2 * node);
      fill_subtree(dump, 2 * node + 1);
    } else {
      // XGBoost takes the first child if the value is less than `split_condition`.
      const double max_left_value = std::ceil(dump.at("split_condition").get<double>()) - 1;
      splits[node - 1] = {static_cast<std::uint16_t>(std::stoi(dump.at("split").get<std::string>().substr(1))),
                          static_cast<std::uint8_t>(std::clamp(max_left_value, 0.0, 255.0))};
      fill_subtree(dump.at("children").at(max_left_value < 0 ? 1 : 0), 2 * node);
      fill_subtree(dump.at("children").at(1), 2 * node + 1);
    }
  }
};

}  // namespace

Forest parse_tree_dumps(std::span<const std::vector<std::string>> dumps_by_output, int feature_count, int depth) {
  Forest forest;
  forest.features = feature_count;
  forest.depth = depth;
  forest.trees_per_output = static_cast<int>(dumps_by_output.front().size());
  // Each tree's minimum leaf moves into the bias, so that the remaining offsets are non-negative.
  std::vector<double> leaf_offsets;
  for (const std::vector<std::string>& dumps : dumps_by_output) {
    double bias = 0;
    for (const std::string& dump : dumps) {
      CompleteTree tree(depth);
      tree.fill_subtree(nlohmann::json::parse(dump), 1);
      forest.splits.append_range(tree.splits);
      const double min_leaf = std::ranges::min(tree.leaves);
      for (const double leaf : tree.leaves) leaf_offsets.push_back(leaf - min_leaf);
      bias += min_leaf;
    }
    forest.bias.push_back(static_cast<float>(bias));
  }
  forest.leaf_step = static_cast<float>(std::max(std::ranges::max(leaf_offsets), 1e-6) / 255);
  for (const double offset : leaf_offsets) {
    forest.leaves.push_back(static_cast<std::uint8_t>(std::lround(offset / forest.leaf_step)));
  }
  return forest;
}

}  // namespace tussock::train
