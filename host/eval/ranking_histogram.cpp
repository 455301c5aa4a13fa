#include "eval/ranking_histogram.h"

#include <algorithm>
#include <cmath>

namespace tussock::eval {

void RankingHistogram::add_sample(float score, TruthClass truth) {
  constexpr int kMantissaBitCount = 11;
  int exponent = 0;
  const float mantissa = std::floor(std::frexp(score, &exponent) * (1 << kMantissaBitCount));
  Bin& bin = bins_[std::ldexp(mantissa, exponent - kMantissaBitCount)];
  ++(is_solid(truth) ? bin.solid_count : bin.foliage_count);
  if (truth == TruthClass::kCurved) ++bin.curved_count;
}

RankingHistogram& RankingHistogram::operator+=(const RankingHistogram& other) {
  for (const auto& [score, other_bin] : other.bins_) {
    Bin& bin = bins_[score];
    bin.foliage_count += other_bin.foliage_count;
    bin.solid_count += other_bin.solid_count;
    bin.curved_count += other_bin.curved_count;
  }
  return *this;
}

std::vector<PrecisionRecall> RankingHistogram::compute_curve(PositiveClass positive_class) const {
  std::vector<PrecisionRecall> curve;
  double true_positive_count = 0;
  double false_positive_count = 0;
  for (const auto& [score, bin] : bins_) {
    true_positive_count +=
        static_cast<double>(positive_class == PositiveClass::kCurved ? bin.curved_count : bin.solid_count);
    false_positive_count += static_cast<double>(bin.foliage_count);
    if (true_positive_count > 0) {
      curve.push_back({true_positive_count / (true_positive_count + false_positive_count), true_positive_count});
    }
  }
  for (PrecisionRecall& point : curve) point.recall /= true_positive_count;
  return curve;
}

Rate RankingHistogram::compute_average_precision(PositiveClass positive_class) const {
  // Without negatives, every ranking is perfect.
  if (std::ranges::none_of(bins_, [](const auto& entry) { return entry.second.foliage_count > 0; }))
    return std::nullopt;
  double area = 0;
  double recall = 0;
  for (const PrecisionRecall& point : compute_curve(positive_class)) {
    area += point.precision * (point.recall - recall);
    recall = point.recall;
  }
  return recall > 0 ? Rate(area) : std::nullopt;
}

}  // namespace tussock::eval
