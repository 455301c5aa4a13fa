// The slope and the step height of a cell. They come from height differences within one scan, which pose errors do not
// affect.
#if defined(TUSSOCK_MAP_SLOPE_AND_STEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_SLOPE_AND_STEP_INL_H
#undef TUSSOCK_MAP_SLOPE_AND_STEP_INL_H
#else
#define TUSSOCK_MAP_SLOPE_AND_STEP_INL_H
#endif

#include "kernels/map/cell_ground-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// From the most significant of 16 bits: the signed height difference from a cell to its next neighbour along one axis,
/// in `GroundMark` steps, and the `Source` of that difference.
struct GroundEdge {
  /// A greater value replaces a smaller one. `kMeasured` and `kIntoDepression` replace each other.
  enum Source { kNone, kInferred, kMeasured, kIntoDepression };
  static constexpr int kMaxRiseSteps = (1 << 13) - 1;

  Ints bits;  ///< Sign-extended.

  static TUSSOCK_DEVICE_INLINE GroundEdge from_marks(const GroundMark& mark, const GroundMark& next) {
    const Ints min_kind = min(mark.kind(), next.kind());
    const Mask has_depression = max(mark.kind(), next.kind()) == int{kDepression};
    const Ints source =
        select(min_kind > int{kUnderFoliage}, select(has_depression, Ints(int{kIntoDepression}), Ints(int{kMeasured})),
               bit_if(min_kind == int{kUnderFoliage} && !has_depression, kInferred));
    return {clamp(mark.depth() - next.depth(), -kMaxRiseSteps, int{kMaxRiseSteps}) * 4 + source};
  }

  TUSSOCK_DEVICE_INLINE Ints source() const { return bits & 3; }
  TUSSOCK_DEVICE_INLINE Ints rise_steps() const { return bits >> 2; }
  TUSSOCK_DEVICE_INLINE Mask counts_for_slope() const {
    return source() == int{kInferred} || source() == int{kMeasured};
  }
  TUSSOCK_DEVICE_INLINE Ints step_steps() const { return zero_unless(source() >= int{kMeasured}, abs(rise_steps())); }

  TUSSOCK_DEVICE_INLINE GroundEdge update(const GroundEdge& observed) const {
    return {select(observed.source() >= clamp(source(), int{kInferred}, int{kMeasured}), observed.bits, bits)};
  }
};

/// A word of `MapBuffer::edges`: a cell's edges along y and x.
struct CellEdges {
  Ints bits;

  static TUSSOCK_DEVICE_INLINE CellEdges pack(const GroundEdge& x, const GroundEdge& y) {
    return {y.bits * 65536 | (x.bits & 65535)};
  }
  TUSSOCK_DEVICE_INLINE GroundEdge get_edge(int axis) const {
    return {axis == 0 ? ((bits & 65535) ^ 32768) - 32768 : bits >> 16};
  }
};

struct SlopeAndStep {
  Floats rise_m;  ///< Per cell.
  Floats step_m;
};

/// The slope is the mean over the edges between the cells at this distance.
inline constexpr int kSlopeRadius = 2;

/// `ground` and `edges` point at the cells' words, and neighbours along `axis` lie `stride` apart.
TUSSOCK_DEVICE_INLINE SlopeAndStep compute_axis_slope_and_step(const int* ground, const int* edges, int axis,
                                                               int stride) {
  constexpr int kMinStepSteps = 8;
  constexpr int kMinEdgeCount = 3;  // Over fewer edges, a kerb would be a steep slope. Missing ones count as level.
  Ints sum_steps = 0;
  Ints edge_count = 0;
  Ints steepest_steps = 0;
  Ints adjacent_steps = 0;
  TUSSOCK_UNROLL
  for (int offset = -kSlopeRadius; offset < kSlopeRadius; ++offset) {
    const GroundEdge edge = CellEdges{load(edges + offset * stride)}.get_edge(axis);
    const Ints rise_steps = zero_unless(edge.counts_for_slope(), edge.rise_steps());
    sum_steps = sum_steps + rise_steps;
    steepest_steps = select(abs(rise_steps) > abs(steepest_steps), rise_steps, steepest_steps);
    increment_if(edge.counts_for_slope(), edge_count);
    if (offset == -1 || offset == 0) adjacent_steps = max(adjacent_steps, edge.step_steps());
  }
  // An edge that is much steeper than the others is a step, such as a kerb, and not a part of the slope.
  const Floats others_steps =
      to_float(sum_steps - steepest_steps) / to_float(max(edge_count - 1, Ints(kMinEdgeCount - 1)));
  const Floats rise_steps = select(abs(to_float(steepest_steps) - others_steps) > float{kMinStepSteps}, others_steps,
                                   to_float(sum_steps) / to_float(max(edge_count, Ints(kMinEdgeCount))));
  const Floats rise_m = rise_steps * (1 / GroundMark::kDepthStepsPerM);
  const Floats step_m =
      max(to_float(adjacent_steps) - zero_unless(edge_count >= kMinEdgeCount, abs(rise_steps)), Floats(0.0F)) *
      (1 / GroundMark::kDepthStepsPerM);

  // Where rings are too far apart for enough edges, the aligned heights of different scans give the slope.
  const CellGround behind{load(ground - kSlopeRadius * stride)};
  const CellGround ahead{load(ground + kSlopeRadius * stride)};
  const Mask uses_heights = edge_count < kMinEdgeCount && behind.is_measured_level() && ahead.is_measured_level();
  return {select(uses_heights, (ahead.z_m() - behind.z_m()) * (0.5F / kSlopeRadius), rise_m), step_m};
}

/// Returns the rise in the steepest direction, and the larger of the steps along both axes.
TUSSOCK_DEVICE_INLINE SlopeAndStep compute_slope_and_step(const int* ground, const int* edges, int row_stride) {
  const CellGround center{load(ground)};
  const SlopeAndStep x = compute_axis_slope_and_step(ground, edges, 0, 1);
  const SlopeAndStep y = compute_axis_slope_and_step(ground, edges, 1, row_stride);
  return {zero_unless(center.is_known(), sqrt(square(x.rise_m) + square(y.rise_m))),
          zero_unless(center.is_measured(), max(x.step_m, y.step_m))};
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
