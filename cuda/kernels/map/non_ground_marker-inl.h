// Converts points that are not labelled ground into marks: a solid, foliage, or the floor of a ditch.
#if defined(TUSSOCK_MAP_NON_GROUND_MARKER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_NON_GROUND_MARKER_INL_H
#undef TUSSOCK_MAP_NON_GROUND_MARKER_INL_H
#else
#define TUSSOCK_MAP_NON_GROUND_MARKER_INL_H
#endif

#include "kernels/map/isolated_returns-inl.h"
#include "kernels/map/marks-inl.h"
#include "kernels/map/opacity-inl.h"
#include "kernels/map/scan-inl.h"
#include "kernels/map/solid_rank-inl.h"
#include "tussock/label.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Accepts up to `kMaxPointCount` points. Their marks are buffered until `flush`, so that no scattered store stalls the
/// loop that computes them.
template <int kMaxPointCount>
class NonGroundMarker {
 public:
  struct PendingMarks {
    /// From the start of the solid layer, which the foliage layer follows.
    int indices[kMaxPointCount + kMaxLaneCount];
    int words[kMaxPointCount + kMaxLaneCount];  ///< `RepresentativePoint::bits`
  };

  TUSSOCK_DEVICE_INLINE NonGroundMarker(const MapArgs& args, const Block& block, PendingMarks& pending)
      : block_(block),
        pending_(pending),
        end_(block.first_lane()),
        transform_(args),
        marks_(get_current_buffer(args).solid),
        foliage_offset_(static_cast<int>(get_current_buffer(args).foliage - marks_)),
        lidar_z_steps_(RepresentativePoint::quantize_lidar_z(*args.placement)),
        foliage_ceiling_m_(max(args.params.height_m, args.params.max_foliage_height_m + kFoliageMarginM)) {}

  template <class Pixels>
  TUSSOCK_DEVICE_INLINE void mark_returns(const MapArgs& args, Mask active_mask, const Returns& returns,
                                          const Pixels& pixels) {
    const MapParams& params = args.params;
    const MapPoints map_point = transform_.to_map(deskew_if_needed(args, returns.position, returns.point));
    active_mask = active_mask && transform_.contains(map_point);
    if (!has_ground(args.ground)) {  // Heights are then unknown, so each point that the robot could hit is solid.
      const Floats z = returns.position.z;
      return append_marks(active_mask && abs(z) < params.height_m, Mask(false),
                          SolidRank::pack(kMaxWeight, int{kContinuesBelow}, z).bits, map_point);
    }
    const Floats height_m = returns.height_m;
    Mask is_foliage = returns.label == static_cast<int>(Label::kFoliage);
    active_mask = active_mask && height_m < select(is_foliage, Floats(foliage_ceiling_m_), Floats(params.height_m));
    if (!any(active_mask)) return;
    // The classifier has little context for a span, and often labels it foliage.
    const Ints support = classify_support(args, active_mask && height_m < params.height_m, returns, pixels);
    const Mask is_span = support == int{kSpan};
    is_foliage = is_foliage && !is_span;

    const Mask is_low =
        active_mask && height_m <= select(is_foliage, Floats(params.max_foliage_height_m), Floats(params.clearance_m));
    if (any(is_low)) active_mask = active_mask && !mark_low_returns(args, is_low, is_foliage, returns, map_point);
    if (args.buffers.opacity_marks != nullptr) mark_opacity(args, active_mask, returns, pixels, map_point);
    const Ints height_cm = to_int(clamp(height_m * 100.0F + 0.5F, 1.0F, 255.0F));
    const Ints weight = max(bit_if(is_span, kMinSpanWeight),
                            compute_solid_weight(args, active_mask && !is_foliage, returns, pixels.get_indices()));
    const Ints rank = select(is_foliage, height_cm, SolidRank::pack(weight, support, height_m).bits);
    // An isolated return has no weight in foliage. So for a robot that enters foliage, no labelled return is isolated.
    const Mask is_exempt = can_push_through_foliage(params) ? is_low || returns.label != 0 : is_low;
    const Mask is_isolated = is_isolated_return(args.image, active_mask && !is_exempt, pixels, returns.range_m);
    append_marks(active_mask, is_foliage && !is_isolated,
                 select(is_isolated, Ints(int{SolidRank::kIsolatedReturn}), rank), map_point);
  }

  TUSSOCK_DEVICE_INLINE void flush() const {
    for (int i = block_.thread_index(); i < end_; i += block_.kThreadCount) prefetch(marks_ + pending_.indices[i]);
    for (int i = block_.thread_index(); i < end_; i += block_.kThreadCount) {
      atomic_max_global(block_, marks_[pending_.indices[i]], pending_.words[i]);
    }
  }

 private:
  /// Foliage is marked up to this far above `max_foliage_height_m`, even where that is above the robot.
  static constexpr float kFoliageMarginM = 0.2F;
  /// Inside foliage, the tips of several blades may line up, so a span must recur to become lethal.
  static constexpr int kMinSpanWeight = 2;

  /// Marks depressions, and the ground under low foliage. Returns the lanes that need no further mark: those in a
  /// depression, and the solids that the robot can drive over.
  TUSSOCK_DEVICE_INLINE Mask mark_low_returns(const MapArgs& args, Mask is_low, Mask is_foliage, const Returns& returns,
                                              const MapPoints& map_point) const {
    const Mask is_depression = is_low && is_in_depression(args.params, returns.height_m);
    const Mask is_near_observed_ground =
        is_low && get_distance_to_observed_ground_m(args.ground, returns.position.x, returns.position.y) <=
                      args.params.max_distance_to_ground_m;
    const Mask implies_ground = is_near_observed_ground && is_foliage && Mask(can_clear_cells(args));
    if (any(is_depression || implies_ground)) {
      write_ground_marks(args, block_, transform_, is_depression || implies_ground,
                         select(is_depression, Ints(int{kDepression}), Ints(int{kUnderFoliage})),
                         {map_point.x, map_point.y, select(is_depression, map_point.z, map_point.z - returns.height_m)},
                         returns.position);
    }
    const Mask is_traversable_solid = is_near_observed_ground && !is_foliage;
    return is_depression || is_traversable_solid;
  }

  template <class Pixels>
  TUSSOCK_DEVICE_INLINE void mark_opacity(const MapArgs& args, Mask active_mask, const Returns& returns,
                                          const Pixels& pixels, const MapPoints& map_point) const {
    active_mask = active_mask && returns.height_m > args.params.clearance_m;
    if (!any(active_mask)) return;
    int* marks = args.buffers.opacity_marks;
    const Ints cells = transform_.get_cell_index(active_mask, map_point);
    const Ints opacity = measure_opacity(args, active_mask, returns, pixels);
    const auto write_mark = [&](int cell, int mark) { atomic_max_global(block_, marks[cell], mark); };
    for_each_lane(active_mask && opacity > atomic_gather(marks, cells), write_mark, cells, opacity);
  }

  TUSSOCK_DEVICE_INLINE void append_marks(Mask active_mask, Mask is_foliage, Ints rank, const MapPoints& map_point) {
    const Ints index = transform_.get_cell_index(active_mask, map_point) + bit_if(is_foliage, foliage_offset_);
    const Ints word = zero_unless(
        active_mask, RepresentativePoint::pack(rank, zero_unless(active_mask, map_point), lidar_z_steps_).bits);
    active_mask = active_mask && may_increase(block_, marks_, index, word);
    block_.append_thread_local(pending_.indices, end_, active_mask, index);
    end_ = block_.append_thread_local(pending_.words, end_, active_mask, word);
  }

  const Block& block_;
  PendingMarks& pending_;
  int end_;
  const MapTransform transform_;
  int* const marks_;
  const int foliage_offset_;
  const int lidar_z_steps_;
  const float foliage_ceiling_m_;
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
