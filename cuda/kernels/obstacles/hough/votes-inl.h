// The votes of a pixel's horizontal edges in the curved and linear detectors (Morris 2016, section 5.3).
#if defined(TUSSOCK_OBSTACLES_HOUGH_VOTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_HOUGH_VOTES_INL_H
#undef TUSSOCK_OBSTACLES_HOUGH_VOTES_INL_H
#else
#define TUSSOCK_OBSTACLES_HOUGH_VOTES_INL_H
#endif

#include "kernels/obstacles/edges/view-inl.h"
#include "kernels/obstacles/hough/accumulators-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::hough {

/// A horizontal position or direction in a cell's frame: u is along the lidar's ray to the cell, and v is across it.
struct CellVector {
  Floats u, v;
};

struct CellFrame {
  float center_x, center_y;
  float ray_x, ray_y;  ///< The horizontal unit vector from the lidar to the centre.
  float distance_m;    ///< The horizontal distance from the lidar to the centre.
};

TUSSOCK_DEVICE_INLINE CellFrame make_cell_frame(const CellSeed& seed) {
  const float distance_m = sqrt(square(seed.x) + square(seed.y));
  if (distance_m < 1e-6F) return {seed.x, seed.y, 1, 0, 0};
  return {seed.x, seed.y, seed.x / distance_m, seed.y / distance_m, distance_m};
}

TUSSOCK_DEVICE_INLINE CellVector gather_positions(const RangeImageView& image, const CellFrame& frame, Ints pixel) {
  const Floats x = gather(image.x, pixel) - frame.center_x;
  const Floats y = gather(image.y, pixel) - frame.center_y;
  return {x * frame.ray_x + y * frame.ray_y, y * frame.ray_x - x * frame.ray_y};
}

/// A pixel's left or right edge.
struct HorizontalEdge {
  Mask exists;
  Floats length_m;
  CellVector midpoint;
  CellVector normal;  ///< The unit normal that points away from the lidar.
};

TUSSOCK_DEVICE_INLINE HorizontalEdge make_edge(const CellFrame& frame, const CellVector& start, const CellVector& end) {
  constexpr float kMinLengthM = 1e-5F;
  const CellVector direction{end.u - start.u, end.v - start.v};
  const Floats length_m = sqrt(square(direction.u) + square(direction.v));
  const Floats inverse_length = 1.0F / max(length_m, kMinLengthM);
  const Floats scale =
      select(direction.v * (start.u + frame.distance_m) < direction.u * start.v, -inverse_length, inverse_length);
  return {length_m > kMinLengthM,
          length_m,
          {start.u + 0.5F * direction.u, start.v + 0.5F * direction.v},
          {direction.v * scale, -direction.u * scale}};
}

/// Returns the centre of the circle of `radius_m` that passes through both ends of `edge` (section 5.3.1).
TUSSOCK_DEVICE_INLINE CellVector compute_circle_center(const HorizontalEdge& edge, float radius_m) {
  const Floats depth_m = sqrt(max(square(radius_m) - 0.25F * square(edge.length_m), 0.0F));
  return {edge.midpoint.u + depth_m * edge.normal.u, edge.midpoint.v + depth_m * edge.normal.v};
}

/// The thin-pole rule: a pixel without horizontal edges votes for the point on its ray that is `radius_m` behind it.
TUSSOCK_DEVICE_INLINE CellVector compute_pole_center(const CellFrame& frame, const CellVector& position,
                                                     float radius_m) {
  const Floats u_from_lidar = position.u + frame.distance_m;
  const Floats scale = radius_m / max(sqrt(square(u_from_lidar) + square(position.v)), 1e-6F);
  return {position.u + scale * u_from_lidar, position.v + scale * position.v};
}

/// Returns the vote for the line through `edge`. Its parameters are its distance from the cell's centre, and the angle
/// between its normal and the ray, in turns (section 5.3.2).
TUSSOCK_DEVICE_INLINE Ints pack_line_vote(const HoughAccumulator& accumulator, const HorizontalEdge& edge) {
  const Floats distance_m = edge.midpoint.u * edge.normal.u + edge.midpoint.v * edge.normal.v;
  return pack_vote(accumulator, distance_m, atan2_turns(-edge.normal.v, -edge.normal.u) - 0.5F);
}

/// Collective: appends up to one vote per edge and detector for the lanes of `is_voter`. Returns the new `vote_count`.
TUSSOCK_DEVICE_INLINE int append_votes(const HoughArgs& args, const Block& block, const CellFrame& frame, Ints pixel,
                                       Mask is_voter, int* votes, int vote_count) {
  const HoughParams& params = args.params;
  const Ints packed_edges = gather(args.edges.packed, pixel);
  const CellVector position = gather_positions(args.image, frame, pixel);
  const HorizontalEdge left = make_edge(
      frame, position, gather_positions(args.image, frame, pixel - get_edge_length(packed_edges, kLeftEdgeShift)));
  const HorizontalEdge right = make_edge(
      frame, position, gather_positions(args.image, frame, pixel + get_edge_length(packed_edges, kRightEdgeShift)));

  const Mask is_steep = is_voter && has_bits(packed_edges, kSteepFlag);
  const Mask is_thin_pole = is_steep && !left.exists && !right.exists;
  const CellVector pole_center = compute_pole_center(frame, position, params.radius_m[0]);
  const Mask has_parallel_edges =
      is_voter && left.exists && right.exists &&
      left.normal.u * right.normal.u + left.normal.v * right.normal.v > params.parallel_cosine;

  const auto append_edge_votes = [&](const HorizontalEdge& edge) {
    TUSSOCK_UNROLL
    for (int detector = 0; detector < kCurvedDetectorCount; ++detector) {
      CellVector center = compute_circle_center(edge, params.radius_m[detector]);
      Mask has_vote = is_steep && edge.exists && edge.length_m <= params.max_edge_length_m[detector];
      if (detector == 0) {
        center = {select(is_thin_pole, pole_center.u, center.u), select(is_thin_pole, pole_center.v, center.v)};
        has_vote = has_vote || is_thin_pole;
      }
      vote_count =
          block.append(votes, vote_count, has_vote, pack_vote(params.accumulators[detector], center.u, center.v));
    }
    // The two linear accumulators have the same shape, so their votes differ only by an offset.
    const HoughAccumulator& steep_lines = params.accumulators[kSteepLineDetector];
    const int parallel_bin_offset = params.accumulators[kParallelLineDetector].first_bin - steep_lines.first_bin;
    const Ints line_vote = pack_line_vote(steep_lines, edge);
    vote_count = block.append(votes, vote_count, is_steep && edge.exists, line_vote);
    vote_count =
        block.append(votes, vote_count, has_parallel_edges, line_vote + (parallel_bin_offset << kVoteBinShift));
  };
  append_edge_votes(left);
  append_edge_votes(right);
  return vote_count;
}

}  // namespace tussock::TUSSOCK_TARGET::hough
TUSSOCK_END_TARGET

#endif
