#include "eval/confusion_matrix.h"

#include <cmath>

namespace tussock::eval {
namespace {

constexpr double kFixedPointScale = 1 << 16;

template <class Term>
double sum_over_classes(int class_count, const Term& compute_term) {
  double sum = 0;
  for (int true_class = 1; true_class <= class_count; ++true_class)
    sum += static_cast<double>(compute_term(true_class));
  return sum;
}

}  // namespace

void ConfusionMatrix::add_cells(int true_class, int predicted_class, double cell_count, std::uint8_t confidence) {
  const auto fixed_count = std::llround(cell_count * kFixedPointScale);
  counts_[true_class * (class_count_ + 1) + predicted_class] += fixed_count;
  if (predicted_class > 0) counts_by_confidence_[confidence][predicted_class == true_class ? 1 : 0] += fixed_count;
}

ConfusionMatrix& ConfusionMatrix::operator+=(const ConfusionMatrix& other) {
  for (std::size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  for (int level = 0; level < kConfidenceLevelCount; ++level) {
    for (const int outcome : {0, 1})
      counts_by_confidence_[level][outcome] += other.counts_by_confidence_[level][outcome];
  }
  return *this;
}

double ConfusionMatrix::get_count(int true_class, int predicted_class) const {
  return static_cast<double>(counts_[true_class * (class_count_ + 1) + predicted_class]) / kFixedPointScale;
}

double ConfusionMatrix::count_cells(int true_class) const {
  double sum = 0;
  for (int predicted_class = 0; predicted_class <= class_count_; ++predicted_class) {
    sum += get_count(true_class, predicted_class);
  }
  return sum;
}

double ConfusionMatrix::count_classified_cells() const {
  return sum_over_classes(class_count_, [&](int true_class) { return count_classified_cells(true_class); });
}

double ConfusionMatrix::get_count_by_confidence(int confidence, bool is_correct) const {
  return static_cast<double>(counts_by_confidence_[confidence][is_correct ? 1 : 0]) / kFixedPointScale;
}

Rate ConfusionMatrix::compute_true_positive_rate(int true_class) const {
  return compute_rate(get_count(true_class, true_class), count_classified_cells(true_class));
}

Rate ConfusionMatrix::compute_mean_true_positive_rate() const {
  return compute_rate(
      sum_over_classes(class_count_,
                       [&](int true_class) { return compute_true_positive_rate(true_class).value_or(0); }),
      sum_over_classes(class_count_, [&](int true_class) { return count_classified_cells(true_class) > 0; }));
}

Rate ConfusionMatrix::compute_accuracy() const {
  return compute_rate(sum_over_classes(class_count_, [&](int true_class) { return get_count(true_class, true_class); }),
                      count_classified_cells());
}

Rate ConfusionMatrix::compute_coverage() const {
  return compute_rate(count_classified_cells(),
                      sum_over_classes(class_count_, [&](int true_class) { return count_cells(true_class); }));
}

Rate ConfusionMatrix::compute_mean_confidence() const {
  double level_sum = 0;
  for (int level = 0; level < kConfidenceLevelCount; ++level) {
    level_sum += (get_count_by_confidence(level, false) + get_count_by_confidence(level, true)) * level;
  }
  return compute_rate(level_sum / (kConfidenceLevelCount - 1), count_classified_cells());
}

Rate ConfusionMatrix::compute_calibration_error() const {
  std::array<double, 10> bin_errors{};  // The expected minus the actual number of correct cells.
  for (int level = 0; level < kConfidenceLevelCount; ++level) {
    const double correct_count = get_count_by_confidence(level, true);
    const double expected_count =
        (get_count_by_confidence(level, false) + correct_count) * level / (kConfidenceLevelCount - 1);
    bin_errors[level * bin_errors.size() / kConfidenceLevelCount] += expected_count - correct_count;
  }
  double error_sum = 0;
  for (const double error : bin_errors) error_sum += std::abs(error);
  return compute_rate(error_sum, count_classified_cells());
}

}  // namespace tussock::eval
