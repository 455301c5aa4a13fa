// Access to the summaries of the cells.
#if defined(TUSSOCK_OBSTACLES_LEARNED_SUMMARY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_SUMMARY_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_SUMMARY_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_SUMMARY_INL_H
#endif

#include "kernels/obstacles/learned/feature_sums-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// `SummaryField` f of `seed` is at `[f * kTileSampleCount]`, and that of the next seed in its tile one word further.
TUSSOCK_DEVICE_INLINE int* get_summary(const LearnedArgs& args, int seed) {
  const unsigned index = seed;
  return args.buffers.summaries + index / kTileSampleCount * (args.params.summary_field_count * kTileSampleCount) +
         index % kTileSampleCount;
}

/// Returns the channels of the region at `scale` that contains the seed of `summary`.
TUSSOCK_DEVICE_INLINE int* get_region_sums(const LearnedArgs& args, const int* summary, int scale) {
  return args.buffers.region_sums[scale] +
         summary[(SummaryField::kRegions + scale) * kTileSampleCount] * kRegionChannelCount;
}

/// Reads the summaries of `kLaneCount` consecutive seeds. Lanes past the last seed get arbitrary valid summaries.
class SummaryReader {
 public:
  TUSSOCK_DEVICE_INLINE SummaryReader(const LearnedArgs& args, int first_seed)
      : first_(get_summary(args, first_seed)),
        is_extended_(args.params.summary_field_count == SummaryField::kExtendedCount) {}

  /// Returns zero for a field that is not computed.
  TUSSOCK_DEVICE_INLINE Ints operator[](int field) const {
    return field < SummaryField::kBasicCount || is_extended_ ? load(first_ + field * kTileSampleCount) : Ints(0);
  }

  /// Extrapolates the number of all members from the sample.
  TUSSOCK_DEVICE_INLINE Floats estimate_member_count() const {
    return to_float((*this)[SummaryField::kMemberCount]) * bits_to_float((*this)[SummaryField::kPixelsPerMember]);
  }

  template <int kFeatureCount>
  TUSSOCK_DEVICE_INLINE LocalFeatureSums load_feature_sums(int first_field) const {
    LocalFeatureSums sums;
    TUSSOCK_UNROLL
    for (int pair = 0; pair < kFeatureCount / 2; ++pair) sums.pairs[pair] = (*this)[first_field + pair];
    return sums;
  }

 private:
  const int* first_;
  bool is_extended_;
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
