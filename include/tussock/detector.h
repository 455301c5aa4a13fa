#pragma once

#include <array>

namespace tussock {

/// The Hough detector bank has four curved detectors in order of increasing radius, then two linear detectors.
inline constexpr int kCurvedDetectorCount = 4;
inline constexpr int kSteepLineDetector = 4;     ///< Accumulates the edges of steep pixels.
inline constexpr int kParallelLineDetector = 5;  ///< Accumulates pixels whose left and right edges are parallel.
inline constexpr int kDetectorCount = 6;

/// A `ResponseCurve` holds a detector's mean response to foliage at 0, 5, ... 30 m, and is constant beyond 30 m.
inline constexpr int kResponseKnotCount = 7;
inline constexpr float kKnotSpacingM = 5;
using ResponseCurve = std::array<float, kResponseKnotCount>;

}  // namespace tussock
