// The conversion of log odds to labels and scores.
#if defined(TUSSOCK_OBSTACLES_LEARNED_CELL_PREDICTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_CELL_PREDICTIONS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_CELL_PREDICTIONS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_CELL_PREDICTIONS_INL_H
#endif

#include "kernels/obstacles/learned/stage.h"
#include "kernels/obstacles/predictions-inl.h"
#include "kernels/obstacles/votes-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// `CellPrediction` in lanes.
struct CellPredictions {
  Floats seed_z, log_odds, slender_boost;
  Ints attributes;
};

TUSSOCK_DEVICE_INLINE CellPredictions gather_cell_predictions(const CellPrediction* predictions, Ints seed) {
  Floats words[4];
  gather_members(predictions, predictions->seed_z, seed, words);
  return {words[0], words[1], words[2], float_to_bits(words[3])};
}

/// Returns the predictions for points in `cell` with `log_odds`. Without enough evidence, foliage is labelled unknown.
TUSSOCK_DEVICE_INLINE Predictions compute_predictions(const LearnedParams& params, const CellPredictions& cell,
                                                      Floats log_odds) {
  const Floats score = compute_logistic((log_odds + cell.slender_boost) * params.gain + params.offset);
  return {select(score >= params.solid_above_probability,
                 select_label(has_bits(cell.attributes, kCellIsFlatFlag), Label::kFlatObstacle, Label::kCurvedObstacle),
                 select_label(has_bits(cell.attributes, kCellHasEvidenceFlag), Label::kFoliage, Label::kUnknown)),
          score};
}

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
