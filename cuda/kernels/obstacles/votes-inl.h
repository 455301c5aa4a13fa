// The votes by which adjacent cells smooth each other's log odds of being solid.
#if defined(TUSSOCK_OBSTACLES_VOTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_VOTES_INL_H
#undef TUSSOCK_OBSTACLES_VOTES_INL_H
#else
#define TUSSOCK_OBSTACLES_VOTES_INL_H
#endif

#include "kernels/common/math-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

// A vote holds a cell's probability of being solid in fixed point, and a one at `kVoteCountShift`. So a sum of up to 31
// votes also holds their number.
constexpr int kVoteStepCount = 1 << 20;
constexpr int kVoteCountShift = 25;

TUSSOCK_DEVICE_INLINE Floats compute_logistic(Floats log_odds) {
  return 1.0F / (1.0F + exp2_approx(log_odds * -kLog2OfE));
}

TUSSOCK_DEVICE_INLINE Ints compute_solid_vote(Floats log_odds) {
  return to_int(compute_logistic(log_odds) * float{kVoteStepCount}) + (1 << kVoteCountShift);
}

TUSSOCK_DEVICE_INLINE Ints get_vote_count(Ints vote_sum) { return vote_sum >> kVoteCountShift; }

TUSSOCK_DEVICE_INLINE Floats compute_mean_probability(Ints vote_sum) {
  return to_float(vote_sum & ((1 << kVoteCountShift) - 1)) / to_float(get_vote_count(vote_sum) * kVoteStepCount);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
