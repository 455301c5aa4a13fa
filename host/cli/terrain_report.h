// Formats terrain scores as text tables and as JSON.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "train/train_terrain.h"

namespace tussock::cli {

/// Returns one row of rates per method, followed by the confusion matrix of the last method.
std::string format_terrain_scores(const std::vector<std::string>& classes,
                                  const std::vector<train::MethodScore>& scores);

std::string format_training_json(const train::TerrainTrainingResult& result);
/// Adds the keys `terrain_model` and `terrain`.
void add_to_json(const TerrainModel& model, const eval::ConfusionMatrix& confusion, nlohmann::ordered_json& json);

}  // namespace tussock::cli
