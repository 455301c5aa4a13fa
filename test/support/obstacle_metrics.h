// The metrics of `tussock eval` on the selected real scans.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "eval/evaluate_obstacles.h"
#include "support/real_data.h"
#include "tussock/config.h"

namespace tussock::test {

/// Evaluates the selected sequences of `data_set`, such as "kitti". A frame with a degraded status fails the test.
inline eval::ObstacleScore compute_obstacle_score(std::string_view data_set, const Config& config,
                                                  eval::BeamSelection beams = eval::BeamSelection::kAll) {
  struct : eval::ProgressListener {
    void on_warning(const std::string& text) override { ADD_FAILURE() << text; }
  } listener;
  eval::TaskRunner runner(1, listener);
  const auto get_config = [&](std::size_t /*sequence_index*/) { return config; };
  const auto sequences = eval::list_labelled_scans(list_sequences(data_set), listener);
  return eval::evaluate_obstacles(sequences, get_config, beams, runner).overall;
}

inline eval::ObstacleMetrics compute_obstacle_metrics(std::string_view data_set, const Config& config,
                                                      eval::BeamSelection beams = eval::BeamSelection::kAll) {
  return compute_obstacle_score(data_set, config, beams).compute_metrics();
}

}  // namespace tussock::test
