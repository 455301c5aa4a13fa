// The memory layout of one window of the random field.
//
// The field is solved in square windows that overlap. Each keeps the labels of its core and discards those of its halo.
#pragma once

#include "tussock/terrain_model.h"

namespace tussock {

/// The label of a cell without a prediction. Such a cell has no links.
inline constexpr int kUnobservedLabel = kMaxTerrainClasses;

// In cells.
inline constexpr int kCrfCoreSide = 36;
inline constexpr int kCrfHaloWidth = 4;
inline constexpr int kCrfWindowSide = kCrfCoreSide + 2 * kCrfHaloWidth;

/// Each row of a window ends in an empty cell. The stride is then odd, so the parity of a cell's index is its colour on
/// the checkerboard. Half of the index is its site among the cells of that parity.
inline constexpr int kCrfWindowStride = kCrfWindowSide + 1;
inline constexpr int kSiteCount = 1008;  ///< Per parity.
inline constexpr int kSitePadding = 32;  ///< On either side, so that every site has neighbours to read.
inline constexpr int kPaddedSiteCount = kSiteCount + 2 * kSitePadding;
static_assert(kCrfWindowSide * kCrfWindowStride <= 2 * kSiteCount && kCrfWindowStride / 2 < kSitePadding);

inline constexpr int kLinksPerSite = 4;
/// A window stores this many energies for each label but the first: the unaries of both parities, and a message on
/// each link.
inline constexpr int kEnergiesPerLabel = (2 + kLinksPerSite) * kPaddedSiteCount;

}  // namespace tussock
