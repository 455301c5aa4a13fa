// The output of the range noise stage, as later stages and the host read it.
#pragma once

namespace tussock {

inline constexpr int kNoiseBinCount = 48;

/// All are zero when a frame starts.
struct RangeNoiseCounters {
  float noise_m;  ///< The standard deviation of the range. It stays zero if the scan has too few surfaces.
  int feature;    ///< `noise_m` as a byte, for the learned classifier.
  int histogram[kNoiseBinCount];  ///< The number of pixels per range of their run's roughness.
};

struct RangeNoiseView {
  const RangeNoiseCounters* counters;
};

}  // namespace tussock
