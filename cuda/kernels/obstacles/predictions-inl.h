// Predictions in lanes, and looking them up by voxel.
#if defined(TUSSOCK_OBSTACLES_PREDICTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_PREDICTIONS_INL_H
#undef TUSSOCK_OBSTACLES_PREDICTIONS_INL_H
#else
#define TUSSOCK_OBSTACLES_PREDICTIONS_INL_H
#endif

#include "kernels/obstacles/cells/view-inl.h"
#include "kernels/obstacles/predictions.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// The score of a point that no classifier has evidence for.
inline constexpr float kUndecidedScore = 0.5F;

struct Predictions {
  Ints label;
  Floats score;
};

TUSSOCK_DEVICE_INLINE Predictions select_predictions(Mask mask, const Predictions& if_true,
                                                     const Predictions& if_false) {
  return {select(mask, if_true.label, if_false.label), select(mask, if_true.score, if_false.score)};
}

TUSSOCK_DEVICE_INLINE Ints select_label(Mask mask, Label if_true, Label if_false) {
  return select(mask, Ints(static_cast<int>(if_true)), Ints(static_cast<int>(if_false)));
}

/// Returns the predictions for points at height `z` that are ground, or else lie in `voxel`. Voxel 0 is always empty.
TUSSOCK_DEVICE_INLINE Predictions gather_predictions(const CellView& cells, const VoxelPrediction* predictions,
                                                     Mask is_ground, Ints voxel, Floats z) {
  const Predictions without_seed{select_label(is_ground, Label::kGround, Label::kUnknown),
                                 select(is_ground, Floats(0.0F), Floats(kUndecidedScore))};
  if (!any(voxel != 0)) return without_seed;
  const Ints seed = find_voxel_seeds(cells, voxel, z);
  const Ints valid_seed = max(seed, Ints(0));
  return select_predictions(seed >= 0 && !is_ground,
                            {gather_member(predictions, predictions->label, valid_seed),
                             gather_member(predictions, predictions->score, valid_seed)},
                            without_seed);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
