// Applies and removes the `ScenePrior`.
#if defined(TUSSOCK_OBSTACLES_SCENE_PRIOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_SCENE_PRIOR_INL_H
#undef TUSSOCK_OBSTACLES_SCENE_PRIOR_INL_H
#else
#define TUSSOCK_OBSTACLES_SCENE_PRIOR_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/obstacles/scene_prior.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// For an obstacle, multiplies the odds of `score`, measured from `threshold` instead of 0, by `factor`. The reciprocal
/// of `factor` gives the inverse.
TUSSOCK_DEVICE_INLINE Floats scale_obstacle_odds(Ints label, Floats score, float threshold, float factor) {
  const Mask is_scaled = label > static_cast<int>(Label::kFoliage) && score > threshold;
  if (factor == 1 || !any(is_scaled)) return score;
  const Floats excess = select(is_scaled, (score - threshold) * factor, Floats(1.0F));
  return select(is_scaled, excess / (excess + (1.0F - score)) * (1 - threshold) + threshold, score);
}

/// Returns the classifier's own score of points that have `label` and `score` in the result.
TUSSOCK_DEVICE_INLINE Floats remove_scene_prior(const ScenePrior& prior, Ints label, Floats score) {
  return scale_obstacle_odds(label, score, prior.threshold, 1 / compute_odds_factor(prior.counters));
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
