// Precision and recall of a score that separates solid objects from foliage, at every threshold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "eval/rate.h"
#include "eval/truth_class.h"

namespace tussock::eval {

/// The samples that count as positives. The negatives are always foliage.
enum class PositiveClass { kAllSolid, kCurved };

struct PrecisionRecall {
  double precision = 0;
  double recall = 0;
};

/// With odds as scores, `RankingHistogram` resolves probabilities near 1 as finely as those near 0.
inline float to_odds(float probability) { return probability / std::max(1 - probability, 1e-9F); }

/// A histogram of scores with a relative bin width of at most 2^-10, so its size does not grow with the sample count.
class RankingHistogram {
 public:
  /// A higher `score` means more likely solid. `truth` must be foliage or solid.
  void add_sample(float score, TruthClass truth);
  RankingHistogram& operator+=(const RankingHistogram& other);

  /// Returns the curve in order of decreasing threshold. It is empty if there are no positives.
  std::vector<PrecisionRecall> compute_curve(PositiveClass positive_class) const;
  Rate compute_average_precision(PositiveClass positive_class) const;

 private:
  struct Bin {
    std::uint64_t foliage_count = 0;
    std::uint64_t solid_count = 0;
    std::uint64_t curved_count = 0;  ///< These are also in `solid_count`.
  };

  std::map<float, Bin, std::greater<>> bins_;
};

}  // namespace tussock::eval
