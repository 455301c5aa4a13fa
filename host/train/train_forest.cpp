// Uses only the functions and parameters that XGBoost 1.5 has.
#include "train/train_forest.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <memory>
#include <string>
#include <utility>

#include <xgboost/c_api.h>

#include "io/format_join.h"
#include "train/tree_dump.h"
#include "tussock/error.h"

namespace tussock::train {
namespace {

using XgboostHandle = std::unique_ptr<void, int (*)(void*)>;

void check_xgboost(int status) {
  if (status != 0) throw Error(std::format("XGBoost failed: {}", XGBGetLastError()));
}

int get_output_count(const TrainingSet& set, const ForestOptions& options) {
  return options.link == Link::kLogistic ? 1 : set.class_count;
}

template <class... Args>
void require_argument(bool is_valid, std::format_string<Args...> message, Args&&... args) {
  if (!is_valid) throw Error("cannot train a forest: " + std::format(message, std::forward<Args>(args)...));
}

void check_arguments(const TrainingSet& set, const ForestOptions& options) {
  const auto is_empty_or_sized = [](const auto& list, std::size_t size) { return list.empty() || list.size() == size; };
  require_argument(set.size() > 0 && set.class_count >= 2,
                   "it needs samples of at least 2 classes, but has {} samples and class_count {}", set.size(),
                   set.class_count);
  require_argument(set.feature_count >= 1 && set.feature_count <= Forest::kMaxFeatureCount,
                   "feature_count is {}, but must be 1 to {}", set.feature_count, Forest::kMaxFeatureCount);
  require_argument(set.values.size() == set.size() * set.feature_count && is_empty_or_sized(set.weights, set.size()) &&
                       is_empty_or_sized(set.base_margins, set.size() * get_output_count(set, options)),
                   "the sizes of values ({}), weights ({}) and base_margins ({}) do not match {} labels",
                   set.values.size(), set.weights.size(), set.base_margins.size(), set.size());
  const int max_label = std::ranges::max(set.labels);
  require_argument(max_label < set.class_count, "label {} is not below class_count, {}", max_label, set.class_count);
  require_argument(options.link == Link::kSoftmax || set.class_count == 2,
                   "the logistic link needs 2 classes, but class_count is {}", set.class_count);
  require_argument(
      is_empty_or_sized(options.monotone_constraints, options.link == Link::kLogistic ? set.feature_count : 0),
      "monotone_constraints needs the logistic link and {} entries, one per feature", set.feature_count);
  require_argument(options.depth >= Forest::kMinDepth && options.depth <= Forest::kMaxDepth,
                   "depth is {}, but must be {} to {}", options.depth, Forest::kMinDepth, Forest::kMaxDepth);
  require_argument(options.trees_per_output >= 1 && options.trees_per_output <= Forest::kMaxTreesPerOutput,
                   "trees_per_output is {}, but must be 1 to {}", options.trees_per_output, Forest::kMaxTreesPerOutput);
}

XgboostHandle make_matrix(const TrainingSet& set, int output_count) {
  const std::vector<float> values(std::from_range, set.values);
  DMatrixHandle handle = nullptr;
  check_xgboost(XGDMatrixCreateFromMat_omp(values.data(), set.size(), set.feature_count, NAN, &handle, 1));
  XgboostHandle matrix(handle, XGDMatrixFree);
  const auto set_column = [&](const char* name, const std::vector<float>& column) {
    check_xgboost(XGDMatrixSetFloatInfo(handle, name, column.data(), column.size()));
  };
  set_column("label", {std::from_range, set.labels});
  if (!set.weights.empty()) set_column("weight", set.weights);
  // Explicit zeros override XGBoost's default intercept, which differs between its releases.
  set_column("base_margin",
             set.base_margins.empty() ? std::vector<float>(set.size() * output_count) : set.base_margins);
  return matrix;
}

XgboostHandle make_booster(DMatrixHandle matrix, const TrainingSet& set, const ForestOptions& options) {
  // All leaves are quantised to 8 bits with one scale, so a single large leaf would reduce the resolution of the rest.
  constexpr float kMaxBoostingStep = 2;
  BoosterHandle handle = nullptr;
  check_xgboost(XGBoosterCreate(&matrix, 1, &handle));
  XgboostHandle booster(handle, XGBoosterFree);
  const auto set_parameter = [&](const char* name, const auto& value) {
    check_xgboost(XGBoosterSetParam(handle, name, std::format("{}", value).c_str()));
  };
  set_parameter("nthread", 1);
  set_parameter("verbosity", 0);
  set_parameter("seed", options.seed);
  set_parameter("tree_method", "hist");
  set_parameter("max_bin", options.max_bin_count);
  set_parameter("max_depth", options.depth);
  set_parameter("min_child_weight", options.min_leaf_weight);
  set_parameter("subsample", options.sample_fraction);
  set_parameter("colsample_bynode",
                options.feature_fraction > 0 ? options.feature_fraction : 1 / std::sqrt(set.feature_count));
  set_parameter("objective", options.link == Link::kLogistic ? "binary:logistic" : "multi:softprob");
  if (options.link == Link::kSoftmax) set_parameter("num_class", set.class_count);
  if (!options.monotone_constraints.empty()) {
    set_parameter("monotone_constraints", std::format("({})", io::join(options.monotone_constraints, ",")));
  }
  if (options.ensemble == Ensemble::kBoosted) {
    set_parameter("eta", options.learning_rate);
    set_parameter("max_delta_step", kMaxBoostingStep);
  } else {
    set_parameter("eta", 1);
    set_parameter("lambda", 0);
    set_parameter("num_parallel_tree", options.trees_per_output);
  }
  return booster;
}

}  // namespace

void require_training_support() {}

Forest train_forest(const TrainingSet& set, const ForestOptions& options, std::vector<float>* xgboost_margins) {
  check_arguments(set, options);
  const int output_count = get_output_count(set, options);
  const XgboostHandle matrix = make_matrix(set, output_count);
  const XgboostHandle booster = make_booster(matrix.get(), set, options);
  const int round_count = options.ensemble == Ensemble::kBoosted ? options.trees_per_output : 1;
  for (int round = 0; round < round_count; ++round) {
    check_xgboost(XGBoosterUpdateOneIter(booster.get(), round, matrix.get()));
  }

  if (xgboost_margins != nullptr) {
    constexpr int kOutputMarginOption = 1;
    bst_ulong margin_count = 0;
    const float* margins = nullptr;
    check_xgboost(XGBoosterPredict(booster.get(), matrix.get(), kOutputMarginOption, 0, 0, &margin_count, &margins));
    xgboost_margins->assign(margins, margins + margin_count);
  }

  bst_ulong tree_count = 0;
  const char** dumps = nullptr;
  check_xgboost(XGBoosterDumpModelEx(booster.get(), "", 0, "json", &tree_count, &dumps));
  // XGBoost orders its trees by round, and within a round by output.
  const int trees_per_round = options.trees_per_output / round_count;
  std::vector<std::vector<std::string>> dumps_by_output(output_count);
  for (bst_ulong tree = 0; tree < tree_count; ++tree) {
    dumps_by_output[tree / trees_per_round % output_count].emplace_back(dumps[tree]);
  }
  return parse_tree_dumps(dumps_by_output, set.feature_count, options.depth);
}

}  // namespace tussock::train
