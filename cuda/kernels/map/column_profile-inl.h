// Classifies the ground along one image column, from the lidar outwards.
//
// The ground stage follows the terrain downwards through an occluded gap. So ground that lies lower after a gap than
// the slope before the gap predicts is rejected, as it may be in a ditch. Beside a ditch, the ground stage's surface is
// too low, so returns there are accepted if they are level with the ground before them.
#if defined(TUSSOCK_MAP_COLUMN_PROFILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_COLUMN_PROFILE_INL_H
#undef TUSSOCK_MAP_COLUMN_PROFILE_INL_H
#else
#define TUSSOCK_MAP_COLUMN_PROFILE_INL_H
#endif

#include "kernels/map/marks-inl.h"
#include "kernels/map/scan-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct ProfilePixel {
  Ints is_ground;  ///< 0 or 1.
  Points position;
  Floats height_m;
};

struct ProfileClass {
  Ints kind;                ///< A `GroundKind`.
  Ints accepted_row_count;  ///< This many previous rows have turned out not to be in a ditch.
  Mask follows_edge;        ///< The previous row is the last ground before a drop that the robot cannot descend.
};

class ColumnProfile {
 public:
  TUSSOCK_DEVICE_INLINE void reset(const MapArgs& args) {
    const ProfilePoint below_lidar{0.0F, args.ground.seed_plane[0]};
    last_accepted_ = slope_origin_ = last_level_ = below_lidar;
    depression_start_ = {-1.0F, 0.0F};
    depression_row_count_ = was_accepted_ = 0;
    slope_ = 0.0F;
  }

  TUSSOCK_DEVICE_INLINE ProfileClass add_pixel(const MapArgs& args, const ProfilePixel& pixel) {
    const Points& position = pixel.position;
    const ProfilePoint point{sqrt(position.x * position.x + position.y * position.y), position.z};
    const Mask is_ground = pixel.is_ground > 0;
    const float* plane = args.ground.seed_plane;
    const Floats plane_slope = (plane[1] * position.x + plane[2] * position.y) / max(point.range_m, Floats(0.01F));
    const Mask is_rim = accept_rim(pixel, point, plane_slope);
    const Mask follows_edge = is_below_edge(args.params, point);
    was_accepted_ = 0;
    if (!any(is_ground)) {
      increment_if(is_in_depression_run(), depression_row_count_);
      return {bit_if(is_rim, kObserved), 0, follows_edge};
    }
    slope_ = select(is_ground && last_accepted_.range_m == 0.0F, plane_slope, slope_);

    const Floats gap_m = point.range_m - last_accepted_.range_m;
    const Floats dip_m = last_accepted_.z + (slope_ - kSlopeTolerance) * gap_m - point.z;
    const ProfilePoint start = select_point(is_in_depression_run(), depression_start_, point);
    const Floats length_m = point.range_m - start.range_m;
    const Mask is_dip = gap_m > kMinGapM &&
                        dip_m > select(length_m < kWallLengthM, Floats(kMinWallDipM), Floats(args.params.max_step_m));
    const Mask may_be_depression = is_dip && length_m < kMaxFloorLengthM;
    // Lower ground that continues level beyond `kMaxFloorLengthM` is terrain behind a crest or a kerb. Nearer to the
    // lidar, a column may cross a ditch obliquely for that long.
    const Mask is_terrace = is_ground && is_dip && !may_be_depression && start.range_m > kMinTerraceRangeM &&
                            abs(point.z - start.z) < kMaxFloorSlope * length_m;
    const Ints accepted_row_count = zero_unless(is_terrace, depression_row_count_);
    depression_start_ =
        select_point(is_ground, {select(may_be_depression, start.range_m, Floats(-1.0F)), start.z}, depression_start_);
    depression_row_count_ = zero_unless(is_in_depression_run(), depression_row_count_ + 1);

    const Mask is_accepted = is_ground && !may_be_depression;
    accept_ground(is_accepted, point);
    return {select(is_ground && is_in_depression(args.params, pixel.height_m), Ints(int{kDepression}),
                   bit_if(is_accepted || is_rim, kObserved)),
            accepted_row_count, follows_edge};
  }

 private:
  static constexpr float kMinGapM = 0.25F;
  static constexpr float kSlopeTolerance = 0.02F;
  // After a gap, the first `kWallLengthM` may be the ditch's far wall, where a dip of `kMinWallDipM` suffices. Up to
  // `kMaxFloorLengthM` may be its floor, where the dip must exceed `max_step_m`.
  static constexpr float kWallLengthM = 0.3F;
  static constexpr float kMinWallDipM = 0.03F;
  static constexpr float kMaxFloorLengthM = 3.0F;
  static constexpr float kMaxFloorSlope = 0.1F;
  static constexpr float kMinTerraceRangeM = 10;

  /// A point in a column's vertical plane.
  struct ProfilePoint {
    Floats range_m;  ///< Horizontal.
    Floats z;
  };

  static TUSSOCK_DEVICE_INLINE ProfilePoint select_point(Mask mask, const ProfilePoint& if_true,
                                                         const ProfilePoint& if_false) {
    return {select(mask, if_true.range_m, if_false.range_m), select(mask, if_true.z, if_false.z)};
  }

  TUSSOCK_DEVICE_INLINE Mask is_in_depression_run() const { return depression_start_.range_m >= 0.0F; }

  /// The wall below an edge faces away from the lidar, so no return from it can make the edge's cell lethal.
  TUSSOCK_DEVICE_INLINE Mask is_below_edge(const MapParams& params, const ProfilePoint& point) const {
    const Floats run_m = point.range_m - last_accepted_.range_m;
    const Floats fall_m = last_accepted_.z - point.z;
    const Mask is_candidate = was_accepted_ > 0 && run_m > 0.0F && fall_m + slope_ * run_m > params.max_step_m;
    if (!any(is_candidate)) return is_candidate;
    return is_candidate && fall_m > 0.0F && 360.0F * atan2_turns(fall_m, run_m) > params.max_slope_deg;
  }

  TUSSOCK_DEVICE_INLINE void accept_ground(Mask is_accepted, const ProfilePoint& point) {
    constexpr float kMinSlopeBaselineM = 0.6F;
    const Floats baseline_m = point.range_m - slope_origin_.range_m;
    const Mask updates_slope = is_accepted && baseline_m > kMinSlopeBaselineM;
    slope_ = select(updates_slope, (point.z - slope_origin_.z) / max(baseline_m, Floats(kMinSlopeBaselineM)), slope_);
    slope_origin_ = select_point(updates_slope, point, slope_origin_);
    was_accepted_ = bit_if(is_accepted, 1);
    last_accepted_ = select_point(is_accepted, point, last_accepted_);
    last_level_ = select_point(is_accepted, point, last_level_);
  }

  /// Returns the lanes that are above the surface, but level with the accepted ground. The top of an obstacle can be
  /// that too, so they must also continue a horizontal surface. `plane_slope` is the seed plane's, along the column.
  TUSSOCK_DEVICE_INLINE Mask accept_rim(const ProfilePixel& pixel, const ProfilePoint& point, Floats plane_slope) {
    constexpr float kMinHeightM = 0.06F;  // Above the surface. The base of an obstacle is lower.
    constexpr float kToleranceM = 0.05F;
    constexpr float kMaxRunM = 8;  // From the last accepted ground, which may lie across a ditch.
    constexpr float kMaxSlope = 0.15F;
    constexpr float kMaxGapM = 0.2F;
    constexpr float kMaxGapPerM = 0.15F;
    const Floats run_m = point.range_m - last_accepted_.range_m;
    const Floats rise_m = point.z - last_accepted_.z;
    const Floats error_m = min(abs(rise_m - slope_ * run_m), abs(rise_m - plane_slope * run_m));
    const Mask is_level = pixel.is_ground == 0 && pixel.height_m > kMinHeightM && run_m > 0.0F && run_m < kMaxRunM &&
                          error_m < kToleranceM + kSlopeTolerance * run_m;
    if (!any(is_level)) return is_level;
    const Floats gap_m = point.range_m - last_level_.range_m;
    const Mask is_horizontal =
        abs(point.z - last_level_.z - plane_slope * gap_m) < kMaxSlope * gap_m + kMinWallDipM / 2 &&
        gap_m < kMaxGapM + kMaxGapPerM * point.range_m;
    last_level_ = select_point(is_level, point, last_level_);
    return is_level && is_horizontal;
  }

  ProfilePoint last_accepted_;
  ProfilePoint last_level_;  ///< The last return that was accepted, or level with the accepted ground.
  ProfilePoint slope_origin_;
  ProfilePoint depression_start_;  ///< Its range is negative outside a depression.
  Ints depression_row_count_;      ///< The rows since that start.
  Ints was_accepted_;              ///< 1 if the previous row is `last_accepted_`, else 0.
  Floats slope_;
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
