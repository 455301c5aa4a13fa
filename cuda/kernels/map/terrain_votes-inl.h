// The terrain class of a cell: a Boyer-Moore majority vote over the frames, each weighted by its confidence.
#if defined(TUSSOCK_MAP_TERRAIN_VOTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_TERRAIN_VOTES_INL_H
#undef TUSSOCK_MAP_TERRAIN_VOTES_INL_H
#else
#define TUSSOCK_MAP_TERRAIN_VOTES_INL_H
#endif

#include "kernels/ground/view-inl.h"
#include "kernels/map/marks-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct TerrainVotes {
  Ints terrain;
  Ints confidence;
  Ints margin;  ///< The weight by which this class leads the others, from 0 to 255.
};

/// A word of `MapBuffer::votes`. From the most significant byte: the terrain id, its confidence, its margin, and the
/// evidence of a solid.
struct VotesWord {
  Ints bits;

  static TUSSOCK_DEVICE_INLINE VotesWord pack(const TerrainVotes& votes, Ints evidence) {
    return {votes.terrain << 24 | votes.confidence << 16 | votes.margin << 8 | evidence};
  }

  TUSSOCK_DEVICE_INLINE TerrainVotes votes() const { return {bits >> 24, bits >> 16 & 255, bits >> 8 & 255}; }
  TUSSOCK_DEVICE_INLINE Ints evidence() const { return bits & 255; }
};

/// A vote's weight is 1 to 32, and grows with the fourth power of its confidence.
TUSSOCK_DEVICE_INLINE TerrainVotes add_vote(const TerrainVotes& previous, const GroundMark& mark) {
  const Mask has_vote = mark.terrain() != 0;
  const Ints confidence = mark.confidence();
  const Ints squared = confidence * confidence >> 8;
  const Ints weight = zero_unless(has_vote, (squared * squared >> 11) + 1);
  const Mask agrees = has_vote && mark.terrain() == previous.terrain;
  const Mask changes_class = !agrees && weight > previous.margin;
  const Ints margin = select(agrees, min(previous.margin + weight, Ints(255)), abs(previous.margin - weight));
  // The confidence is the weighted mean over the frames. A confidence in another class counts as its complement.
  const Ints previous_confidence = select(changes_class, 255 - previous.confidence, previous.confidence);
  const Ints vote_confidence = select(agrees || changes_class, confidence, 255 - confidence);
  const Floats vote_fraction = to_float(weight) / to_float(max(weight + previous.margin, Ints(1)));
  return {select(changes_class, mark.terrain(), previous.terrain),
          to_int(interpolate_linear(to_float(previous_confidence), to_float(vote_confidence), vote_fraction) + 0.5F),
          margin};
}

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
