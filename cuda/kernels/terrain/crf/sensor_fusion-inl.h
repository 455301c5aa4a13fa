// Sensor fusion: the weighted mean of both sensors' probabilities (Laible et al., 2013, section IV-A).
#if defined(TUSSOCK_TERRAIN_CRF_SENSOR_FUSION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_SENSOR_FUSION_INL_H
#undef TUSSOCK_TERRAIN_CRF_SENSOR_FUSION_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_SENSOR_FUSION_INL_H
#endif

#include <cstdint>

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/crf/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

/// One sensor's prediction for `kLaneCount` cells.
struct SensorPrediction {
  Mask is_observed;
  Ints sample;
  std::uint32_t class_mask;  ///< Zero if no lane is observed.
  const float* probabilities;
  int sample_capacity;

  TUSSOCK_DEVICE_INLINE bool has_class(int class_index) const { return (class_mask >> class_index & 1U) != 0; }

  /// Calls must take the classes in rising order, with an `output` that starts at zero.
  TUSSOCK_DEVICE_INLINE Floats read_next_probability(int class_index, int& output) const {
    if (!has_class(class_index)) return 0.0F;
    return zero_unless(is_observed, gather(probabilities + output++ * sample_capacity, sample));
  }

  /// Returns the total probability of the classes that `other` lacks.
  TUSSOCK_DEVICE_INLINE Floats sum_classes_missing_in(const SensorPrediction& other) const {
    Floats sum = 0.0F;
    if (other.class_mask == 0) return sum;
    std::uint32_t missing = ~other.class_mask;
    const float* output_probabilities = probabilities;
    for (std::uint32_t remaining = class_mask; (remaining & missing) != 0; remaining >>= 1U, missing >>= 1U) {
      if ((remaining & missing & 1U) != 0) sum = sum + gather(output_probabilities, sample);
      if ((remaining & 1U) != 0) output_probabilities += sample_capacity;
    }
    return sum;
  }
};

TUSSOCK_DEVICE_INLINE SensorPrediction gather_prediction(const SensorPredictionView& sensor, std::uint32_t class_mask,
                                                         Ints cell) {
  const Ints sample_number = class_mask == 0 ? Ints(0) : gather(sensor.cell_to_sample, cell);
  const Mask is_observed = sample_number > 0;
  return {is_observed, max(sample_number - 1, Ints(0)), any(is_observed) ? class_mask : 0, sensor.probabilities,
          sensor.sample_capacity};
}

/// The classes that each sensor predicts in a part of the grid: all of its own, or none if it observed no cell there.
/// A label is an index into the union of both sets.
struct ActiveClassSet {
  std::uint32_t lidar_mask;
  std::uint32_t image_mask;

  TUSSOCK_DEVICE_INLINE int count_labels() const {
    int count = 0;
    for (std::uint32_t remaining = lidar_mask | image_mask; remaining != 0; remaining &= remaining - 1) ++count;
    return count;
  }
};

/// For `kLaneCount` cells.
struct LabelAndProbability {
  Ints label;
  Floats probability;
};

/// The fused prediction for `kLaneCount` cells that at least one sensor observed.
///
/// For a class that it lacks, a sensor adopts the other's probability. It distributes only the remainder.
class FusedPrediction {
 public:
  TUSSOCK_DEVICE_INLINE FusedPrediction(const CrfArgs& args, const ActiveClassSet& classes, Ints cell)
      : lidar_(gather_prediction(args.predictions.lidar, classes.lidar_mask, cell)),
        image_(gather_prediction(args.predictions.image, classes.image_mask, cell)),
        class_mask_(classes.lidar_mask | classes.image_mask),
        lidar_weight_(args.params.lidar_weight) {}

  /// Calls `visit(label, class_index, probability)` for each label in rising order.
  template <class Visit>
  TUSSOCK_DEVICE_INLINE void for_each_label(const Visit& visit) const {
    const Mask has_both_sensors = lidar_.is_observed && image_.is_observed;
    const Floats lidar_scale = lidar_weight_ * (1.0F - image_.sum_classes_missing_in(lidar_));
    const Floats image_scale = (1 - lidar_weight_) * (1.0F - lidar_.sum_classes_missing_in(image_));
    int lidar_output = 0;
    int image_output = 0;
    int label = 0;
    int class_index = 0;
    for (std::uint32_t remaining = class_mask_; remaining != 0; remaining >>= 1U, ++class_index) {
      if ((remaining & 1U) == 0) continue;
      const Floats lidar_probability = lidar_.read_next_probability(class_index, lidar_output);
      const Floats image_probability = image_.read_next_probability(class_index, image_output);
      const Floats lidar_term =
          lidar_.has_class(class_index) ? lidar_scale * lidar_probability : lidar_weight_ * image_probability;
      const Floats image_term =
          image_.has_class(class_index) ? image_scale * image_probability : (1 - lidar_weight_) * lidar_probability;
      visit(label++, class_index,
            select(has_both_sensors, lidar_term + image_term, lidar_probability + image_probability));
    }
  }

  TUSSOCK_DEVICE_INLINE Mask has_image() const { return image_.is_observed; }

  TUSSOCK_DEVICE_INLINE LabelAndProbability find_most_probable() const {
    LabelAndProbability best{0, 0.0F};
    for_each_label([&](int label, int /*class_index*/, Floats probability) {
      best = {select(probability > best.probability, Ints(label), best.label), max(probability, best.probability)};
    });
    return best;
  }

 private:
  SensorPrediction lidar_;
  SensorPrediction image_;
  std::uint32_t class_mask_;
  float lidar_weight_;
};

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
