#include "eval/obstacle_score.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

namespace tussock::eval {
namespace {

using CountsById = std::map<std::uint16_t, LabelCounts>;
constexpr double kMillion = 1e6;

void add_counts(const LabelCounts& counts, LabelCounts& sum) {
  std::ranges::transform(sum, counts, sum.begin(), std::plus<>());
}

std::uint64_t get_label_count(const LabelCounts& counts, Label label) { return counts[std::to_underlying(label)]; }

/// Sums the counts of the ids whose class is from `first` to `last`, inclusive.
LabelCounts sum_counts(const CountsById& counts_by_id, TruthClass first, TruthClass last) {
  LabelCounts sum{};
  for (const auto& [id, counts] : counts_by_id) {
    if (get_truth_class(id) >= first && get_truth_class(id) <= last) add_counts(counts, sum);
  }
  return sum;
}

LabelCounts sum_counts(const CountsById& counts_by_id, TruthClass truth) {
  return sum_counts(counts_by_id, truth, truth);
}

LabelCounts sum_solid_counts(const CountsById& counts_by_id) {
  return sum_counts(counts_by_id, TruthClass::kBulky, TruthClass::kPerson);
}

bool is_ranked(TruthClass truth, float range_m) { return range_m < kMaxEvaluatedRangeM && is_foliage_or_solid(truth); }

Rate compute_expected_calibration_error(std::span<const CalibrationBin> bins) {
  double weighted_gap_sum = 0;
  double point_count = 0;
  for (const CalibrationBin& bin : bins) {
    weighted_gap_sum +=
        static_cast<double>(bin.point_count) * std::abs(bin.mean_score.value_or(0) - bin.solid_fraction.value_or(0));
    point_count += static_cast<double>(bin.point_count);
  }
  return compute_rate(weighted_gap_sum, point_count);
}

}  // namespace

std::uint64_t count_points(const LabelCounts& counts) {
  return std::ranges::fold_left(counts, std::uint64_t{0}, std::plus<>());
}

Rate compute_label_fraction(const LabelCounts& counts, std::initializer_list<Label> labels) {
  std::uint64_t sum = 0;
  for (const Label label : labels) sum += get_label_count(counts, label);
  return compute_rate(sum, count_points(counts));
}

ObstacleScore::ScoreBin& ObstacleScore::ScoreBin::operator+=(const ScoreBin& other) {
  point_count += other.point_count;
  solid_count += other.solid_count;
  score_sum_millionths += other.score_sum_millionths;
  classified_foliage_count += other.classified_foliage_count;
  classified_solid_count += other.classified_solid_count;
  classified_person_count += other.classified_person_count;
  return *this;
}

void ObstacleScore::add_point(std::uint16_t true_id, float range_m, Label label, float score,
                              std::optional<float> classifier_score) {
  const TruthClass truth = get_truth_class(true_id);
  ++(range_m < kMaxEvaluatedRangeM ? near_counts_ : far_counts_)[true_id][std::to_underlying(label)];
  if (!is_ranked(truth, range_m)) return;
  point_ranking_.add_sample(to_odds(score), truth);

  const auto get_bin = [this](float value) -> ScoreBin& {
    return score_bins_[std::clamp(static_cast<int>(value * kScoreBinCount), 0, kScoreBinCount - 1)];
  };
  ScoreBin& bin = get_bin(score);
  ++bin.point_count;
  if (is_solid(truth)) ++bin.solid_count;
  bin.score_sum_millionths += std::llround(score * kMillion);
  if (label != Label::kFoliage && !is_obstacle(label)) return;
  ScoreBin& classifier_bin = get_bin(classifier_score.value_or(score));
  ++(is_solid(truth) ? classifier_bin.classified_solid_count : classifier_bin.classified_foliage_count);
  if (truth == TruthClass::kPerson) ++classifier_bin.classified_person_count;
}

void ObstacleScore::add_cell(std::uint16_t true_id, float range_m, float score) {
  const TruthClass truth = get_truth_class(true_id);
  if (is_ranked(truth, range_m)) cell_ranking_.add_sample(score, truth);
}

ObstacleScore& ObstacleScore::operator+=(const ObstacleScore& other) {
  for (const auto& [id, counts] : other.near_counts_) add_counts(counts, near_counts_[id]);
  for (const auto& [id, counts] : other.far_counts_) add_counts(counts, far_counts_[id]);
  for (int i = 0; i < kScoreBinCount; ++i) score_bins_[i] += other.score_bins_[i];
  point_ranking_ += other.point_ranking_;
  cell_ranking_ += other.cell_ranking_;
  return *this;
}

Rate ObstacleScore::compute_ground_f1() const {
  LabelCounts ground = sum_counts(near_counts_, TruthClass::kGround);
  LabelCounts solid = sum_solid_counts(near_counts_);
  add_counts(sum_counts(far_counts_, TruthClass::kGround), ground);
  add_counts(sum_solid_counts(far_counts_), solid);
  if (count_points(ground) == 0) return std::nullopt;
  const std::uint64_t true_positive_count = get_label_count(ground, Label::kGround);
  const std::uint64_t false_positive_count = get_label_count(solid, Label::kGround);
  return compute_rate(2 * true_positive_count, count_points(ground) + true_positive_count + false_positive_count);
}

ObstacleMetrics ObstacleScore::compute_metrics() const {
  const auto compute_recall = [](const LabelCounts& counts) {
    return compute_label_fraction(counts, {Label::kCurvedObstacle, Label::kFlatObstacle});
  };
  const LabelCounts solid = sum_solid_counts(near_counts_);
  const LabelCounts people = sum_counts(near_counts_, TruthClass::kPerson);
  const LabelCounts foliage = sum_counts(near_counts_, TruthClass::kFoliage);
  return {
      .ground_f1 = compute_ground_f1(),
      .obstacle_ap = point_ranking_.compute_average_precision(PositiveClass::kAllSolid),
      .curved_ap = point_ranking_.compute_average_precision(PositiveClass::kCurved),
      .solid_found = compute_recall(solid),
      .curved_found = compute_recall(sum_counts(near_counts_, TruthClass::kCurved)),
      .person_found = compute_recall(people),
      .solid_called_foliage = compute_label_fraction(solid, {Label::kFoliage}),
      .solid_called_ground = compute_label_fraction(solid, {Label::kGround}),
      .person_called_foliage = compute_label_fraction(people, {Label::kFoliage}),
      .foliage_passable = compute_label_fraction(foliage, {Label::kGround, Label::kFoliage}),
      .foliage_called_ground = compute_label_fraction(foliage, {Label::kGround}),
      .cell_obstacle_ap = cell_ranking_.compute_average_precision(PositiveClass::kAllSolid),
      .cell_curved_ap = cell_ranking_.compute_average_precision(PositiveClass::kCurved),
      .calibration_error = count_points(foliage) > 0 && count_points(solid) > 0
                               ? compute_expected_calibration_error(compute_calibration())
                               : std::nullopt,
  };
}

std::vector<CalibrationBin> ObstacleScore::compute_calibration() const {
  constexpr int kMergedBinCount = kScoreBinCount / kCalibrationBinCount;
  std::vector<CalibrationBin> bins;
  for (int first = 0; first < kScoreBinCount; first += kMergedBinCount) {
    ScoreBin sum;
    for (int i = first; i < first + kMergedBinCount; ++i) sum += score_bins_[i];
    bins.push_back({
        .min_score = static_cast<double>(first) / kScoreBinCount,
        .point_count = sum.point_count,
        .mean_score = compute_rate(sum.score_sum_millionths, sum.point_count * static_cast<std::uint64_t>(kMillion)),
        .solid_fraction = compute_rate(sum.solid_count, sum.point_count),
    });
  }
  return bins;
}

std::vector<OperatingPoint> ObstacleScore::compute_trade_off() const {
  const LabelCounts foliage = sum_counts(near_counts_, TruthClass::kFoliage);
  const std::uint64_t solid_count = count_points(sum_solid_counts(near_counts_));
  const std::uint64_t person_count = count_points(sum_counts(near_counts_, TruthClass::kPerson));
  std::vector<OperatingPoint> curve;
  ScoreBin below_threshold;
  for (int i = 0; i <= kScoreBinCount; ++i) {
    const std::uint64_t passable_count =
        get_label_count(foliage, Label::kGround) + below_threshold.classified_foliage_count;
    curve.push_back({
        .threshold = static_cast<double>(i) / kScoreBinCount,
        .foliage_passable = compute_rate(passable_count, count_points(foliage)),
        .solid_called_foliage = compute_rate(below_threshold.classified_solid_count, solid_count),
        .person_called_foliage = compute_rate(below_threshold.classified_person_count, person_count),
    });
    if (i < kScoreBinCount) below_threshold += score_bins_[i];
  }
  return curve;
}

}  // namespace tussock::eval
