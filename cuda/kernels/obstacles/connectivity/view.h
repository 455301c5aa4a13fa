// The output of the connectivity stage, as later stages read it.
#pragma once

#include <cstdint>

namespace tussock {

// The bits of `ConnectivityView::flags`.
inline constexpr int kObjectPixelFlag = 1;  ///< The pixel is above the ground and within the max range.
inline constexpr int kConnectsRightFlag = 2;
inline constexpr int kConnectsDownFlag = 4;

struct ConnectivityView {
  float max_range_m;          ///< As in `ObstacleConfig`.
  float connect_below_m;      ///< As in `ConnectivityConfig`.
  const std::uint8_t* flags;  ///< A channel with halos; zero for all but object pixels.
};

}  // namespace tussock
