// Compares point labels and scores with ground truth. All state is integer counts, so merging is order-independent.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <vector>

#include "eval/ranking_histogram.h"
#include "eval/rate.h"
#include "tussock/label.h"

namespace tussock::eval {

/// Points at or beyond this range count only towards `ObstacleMetrics::ground_f1`.
inline constexpr float kMaxEvaluatedRangeM = 30;

/// Point counts, indexed by predicted `Label`.
using LabelCounts = std::array<std::uint64_t, kLabelCount>;

std::uint64_t count_points(const LabelCounts& counts);
/// Returns the fraction of the points that have one of `labels`.
Rate compute_label_fraction(const LabelCounts& counts, std::initializer_list<Label> labels);

/// The member names are the JSON keys of `tussock eval`. `X_found` is the fraction of class X that is labelled as an
/// obstacle, `X_called_Y` the fraction that is labelled Y, and `_ap` an average precision against foliage.
struct ObstacleMetrics {
  Rate ground_f1;  ///< Follows Patchwork++'s protocol: all ranges count, and vegetation does not.
  Rate obstacle_ap;
  Rate curved_ap;
  Rate solid_found;
  Rate curved_found;
  Rate person_found;
  Rate solid_called_foliage;
  Rate solid_called_ground;
  Rate person_called_foliage;
  Rate foliage_passable;  ///< The fraction of foliage that is labelled ground or foliage.
  Rate foliage_called_ground;
  Rate cell_obstacle_ap;
  Rate cell_curved_ap;
  Rate calibration_error;  ///< The mean gap between score and solid fraction over the bins, weighted by point count.
};

struct CalibrationBin {
  double min_score = 0;
  std::uint64_t point_count = 0;
  Rate mean_score;
  Rate solid_fraction;
};

/// The rates that result if the points labelled foliage or obstacle are relabelled with this threshold.
struct OperatingPoint {
  double threshold = 0;
  Rate foliage_passable;
  Rate solid_called_foliage;
  Rate person_called_foliage;
};

class ObstacleScore {
 public:
  static constexpr int kScoreBinCount = 100;
  static constexpr int kCalibrationBinCount = 10;

  /// `true_id` is the point's SemanticKITTI class id. `classifier_score` is the value that was compared with the
  /// threshold, if that differs from `score`.
  void add_point(std::uint16_t true_id, float range_m, Label label, float score,
                 std::optional<float> classifier_score = {});
  /// `true_id` is the class id of the cell's centre point. A higher `score` means more likely solid.
  void add_cell(std::uint16_t true_id, float range_m, float score);
  ObstacleScore& operator+=(const ObstacleScore& other);

  ObstacleMetrics compute_metrics() const;
  /// Returns the reliability diagram of the solid and foliage points.
  std::vector<CalibrationBin> compute_calibration() const;
  /// Returns one operating point for each threshold 0, 0.01, ..., 1.
  std::vector<OperatingPoint> compute_trade_off() const;

  /// Covers the points within `kMaxEvaluatedRangeM`.
  const std::map<std::uint16_t, LabelCounts>& label_counts_by_id() const { return near_counts_; }
  const RankingHistogram& point_ranking() const { return point_ranking_; }
  const RankingHistogram& cell_ranking() const { return cell_ranking_; }

 private:
  /// The solid and foliage points whose scores are in one interval of width 0.01.
  struct ScoreBin {
    std::uint64_t point_count = 0;
    std::uint64_t solid_count = 0;
    std::uint64_t score_sum_millionths = 0;
    // The points that are labelled foliage or obstacle, by true class. They are binned by the classifier's score.
    std::uint64_t classified_foliage_count = 0;
    std::uint64_t classified_solid_count = 0;
    std::uint64_t classified_person_count = 0;

    ScoreBin& operator+=(const ScoreBin& other);
  };

  Rate compute_ground_f1() const;

  std::map<std::uint16_t, LabelCounts> near_counts_;
  std::map<std::uint16_t, LabelCounts> far_counts_;
  std::array<ScoreBin, kScoreBinCount> score_bins_{};
  RankingHistogram point_ranking_;
  RankingHistogram cell_ranking_;
};

}  // namespace tussock::eval
