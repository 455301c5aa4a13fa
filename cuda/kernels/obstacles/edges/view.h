// The output of the edge stage, as later stages read it.
#pragma once

namespace tussock {

// A word of `EdgeView::packed` holds the length of each extended edge in pixels, in four bits, and then two flags.
inline constexpr int kMaxEdgeLength = 15;
inline constexpr int kLeftEdgeShift = 0;
inline constexpr int kRightEdgeShift = 4;
inline constexpr int kUpEdgeShift = 8;
inline constexpr int kDownEdgeShift = 12;
inline constexpr int kSteepFlag = 1 << 16;   ///< See `EdgeConfig::steep_below_deg`.
inline constexpr int kSlopedFlag = 1 << 17;  ///< See `EdgeConfig::sloped_below_deg`.

/// All members are zero in a frame that computes no edges.
struct EdgeView {
  int max_column_span;  ///< The max length of a horizontal edge, in pixels.
  const int* packed;    ///< A channel without halos, valid at object pixels.
};

}  // namespace tussock
