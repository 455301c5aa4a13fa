// Formats obstacle scores as text tables and as JSON.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "eval/evaluate_obstacles.h"

namespace tussock::cli {

struct ObstacleReport {
  Method method = Method::kLearned;
  std::string threshold_setting;  ///< The method's configured threshold, as "KEY = VALUE".
  bool is_cross_validated = false;
  std::vector<eval::ObstacleEvaluation> evaluations;  ///< With all beams, with half of them, or one of each.
};

/// Returns a report that has no evaluations yet.
ObstacleReport make_obstacle_report(const ObstacleConfig& config);

/// Whether some points of `score` are labelled, and the ids appear to be SemanticKITTI's: one is of ground or foliage,
/// or SemanticKITTI defines all of them.
bool has_recognized_ids(const eval::ObstacleScore& score);

/// Returns a phrase such as "Method learned, 21 scans".
std::string format_heading(const ObstacleReport& obstacles);

std::string to_text(const ObstacleReport& obstacles);
/// Adds the key `method`, and the key `obstacles` or `obstacles_half_beams` for each evaluation.
void add_to_json(const ObstacleReport& obstacles, nlohmann::ordered_json& json);

}  // namespace tussock::cli
