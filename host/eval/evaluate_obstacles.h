// Runs the pipeline on labelled scans and scores its point labels.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "eval/labelled_sequence.h"
#include "eval/obstacle_score.h"
#include "eval/task_runner.h"
#include "tussock/config.h"
#include "tussock/details.h"

namespace tussock::eval {

/// The exclusive upper limit of each range band. One more band holds all longer ranges.
inline constexpr std::array<float, 5> kRangeBandLimitsM{5, 10, 15, 20, kMaxEvaluatedRangeM};
using ScoreByRange = std::array<ObstacleScore, kRangeBandLimitsM.size() + 1>;

/// `kHalf` applies `drop_odd_beams` to each scan.
enum class BeamSelection { kAll, kHalf };

struct ObstacleEvaluation {
  BeamSelection beams = BeamSelection::kAll;
  float added_range_noise_m = 0;
  bool has_only_mapped_ids = false;  ///< Whether every sequence has a label map.
  std::size_t scan_count = 0;
  ObstacleScore overall;
  std::map<std::string, ObstacleScore> by_data_set;  ///< The key is the name of the sequence's parent directory.
  std::map<std::string, ObstacleScore> by_site;      ///< The key is the short name of the result of `find_site`.
  ScoreByRange by_range;
};

/// A scan and the pipeline's outputs for it. The references are valid only during `ScanOptions::on_scan`.
struct ScoredScan {
  std::string name;  ///< Such as "kitti/00/000009".
  const LabelledFrame& frame;
  const Result& result;
  const Details& details;
};

struct ScanOptions {
  float range_noise_m = 0;  ///< If positive, `add_range_noise` is applied to each scan, with a seed that is constant.
  /// May be empty. It is called for each scan, from several threads at once.
  std::function<void(const ScoredScan&)> on_scan{};
};

using SequenceConfigFactory = std::function<Config(std::size_t sequence_index)>;

/// `sequences` must hold only scans, as from `list_labelled_scans`. Each task keeps one scan in memory at a time.
ObstacleEvaluation evaluate_obstacles(std::span<const LabelledSequence> sequences,
                                      const SequenceConfigFactory& make_config, BeamSelection beams, TaskRunner& runner,
                                      const ScanOptions& options = {});

}  // namespace tussock::eval
