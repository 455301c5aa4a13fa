// The features of the learned classifier. Model files refer to them by index, so no index may change.
#pragma once

#include "tussock/detector.h"

namespace tussock {

/// What the neighbours of a pixel indicate about its surface. Each value has four bits; a flag is 0 or 15.
struct LocalFeature {
  enum Index {
    // The first word: roughness.
    kHasNeighbors,     ///< Flag: both adjacent columns lie on the same object.
    kRoughness,        ///< The second difference of the range along the row. Zero without `kHasNeighbors`.
    kIsSmooth,         ///< Flag: `kHasNeighbors`, and the second difference is below 4 cm.
    kIsSpike,          ///< Flag: the pixel is nearer than both adjacent columns, or farther than both.
    kHasFarNeighbors,  ///< As `kHasNeighbors`, four columns away.
    kFarRoughness,     ///< As `kRoughness`, four columns away.
    kHasRowNeighbors,  ///< As `kHasNeighbors`, for the adjacent rows.
    kRowRoughness,     ///< As `kRoughness`, for the adjacent rows.

    // The second word: shape.
    kIsSteep,      ///< Flag. This and `kEdgeLength` are zero unless the frame computes edges.
    kEdgeLength,   ///< The length of both horizontal edges, as a fraction of the max length.
    kVerticality,  ///< The number of pixels above and below that have the same horizontal range.
    kProminence,   ///< How far the scene lies behind the pixel on both sides.
    kBend,         ///< The distance of the pixel from the line between the scene on both sides.
    kLean,         ///< The smaller difference in horizontal range to the two adjacent rows.
    kPenetration,  ///< The number of nearby beams that end 0.25 to 2 m behind the pixel.
    kEmptiness,    ///< The number of nearby beams without a return.
    kCount
  };
};

inline constexpr int kLocalFeatureBits = 4;
inline constexpr int kMaxLocalFeatureValue = (1 << kLocalFeatureBits) - 1;
inline constexpr int kLocalFeaturesPerWord = 32 / kLocalFeatureBits;
inline constexpr int kLocalFeatureWordCount = LocalFeature::kCount / kLocalFeaturesPerWord;

/// The inputs of `ObstacleModel::cells`, one byte each.
struct CellFeature {
  enum Index {
    // The mean of each `LocalFeature` over the cell's members.
    kHasNeighbors,
    kRoughness,
    kIsSmooth,
    kIsSpike,
    kHasFarNeighbors,
    kFarRoughness,
    kHasRowNeighbors,
    kRowRoughness,
    kIsSteep,
    kEdgeLength,
    kVerticality,
    kProminence,
    kBend,
    kLean,
    kPenetration,
    kEmptiness,

    // The means of the first word of local features over the core: the members in the seed's voxel.
    kCoreHasNeighbors,
    kCoreRoughness,
    kCoreIsSmooth,
    kCoreIsSpike,
    kCoreHasFarNeighbors,
    kCoreFarRoughness,
    kCoreHasRowNeighbors,
    kCoreRowRoughness,

    kHeight,         ///< Of the seed, above the ground.
    kColumnSpacing,  ///< The distance between adjacent columns at the seed's range.
    kRowSpacing,     ///< The distance between adjacent rows at the seed's range.
    kMemberCount,
    kArea,  ///< The member count times the area of a pixel at the seed's range.

    // The standard deviations of the members along the two horizontal principal axes, and along z.
    kMinorSpread,
    kMajorSpread,
    kVerticalSpread,

    // The responses of the Hough detectors; zeros for a cell that they skip.
    kCurvedResponse0,
    kCurvedResponse1,
    kCurvedResponse2,
    kCurvedResponse3,
    kSteepLineResponse,
    kParallelLineResponse,

    kOccupiedAboveCount,  ///< Among the three voxels above the seed's.
    kOccupiedBelowCount,  ///< Among the three voxels below the seed's.
    kRegionCellCount,     ///< The number of cells in the seed's fine region.

    // Over the 3 x 3 fine regions around the seed: the number of cells, five means of local features, and the mean
    // `kParallelLineResponse`.
    kFineCellCount,
    kFineHasNeighbors,
    kFineRoughness,
    kFineIsSmooth,
    kFineIsSpike,
    kFineHasFarNeighbors,
    kFineStraightness,

    // The same seven over the 3 x 3 coarse regions.
    kCoarseCellCount,
    kCoarseHasNeighbors,
    kCoarseRoughness,
    kCoarseIsSmooth,
    kCoarseIsSpike,
    kCoarseHasFarNeighbors,
    kCoarseStraightness,
    kCount
  };
};
static_assert(CellFeature::kCoreHasNeighbors == int{LocalFeature::kCount});
static_assert(CellFeature::kParallelLineResponse - CellFeature::kCurvedResponse0 == kParallelLineDetector);

/// Features of the covariance of the points in a set of voxels. Lengths are logarithms of standard deviations.
struct CovarianceFeature {
  enum Index {
    kPointCount,
    kThickness,  ///< Along the minor principal axis, the normal.
    kWidth,      ///< Along the middle principal axis.
    kExtent,     ///< Along all axes together.
    kVerticalSpread,
    kMinorHorizontalSpread,
    kRangeResidual,   ///< Along the beam, from the best plane. On a smooth surface it is the range noise.
    kNormalZ,         ///< The cosine between the normal and the vertical.
    kIncidence,       ///< The cosine between the normal and the beam.
    kCentroidDepth,   ///< Behind the centre of the seed's voxel, along the beam.
    kCentroidHeight,  ///< Above the centre of the seed's voxel.
    kCount
  };
};

/// The inputs of `ObstacleModel::network` that follow the `CellFeature` values, one byte each. They need no rings.
struct ShapeFeature {
  enum Index {
    // Each is the first of the `CovarianceFeature` values of a set of voxels.
    kVoxel = 0,                                   ///< The seed's.
    kLayer = kVoxel + CovarianceFeature::kCount,  ///< The 3 x 3 x 1 around it.
    kCube = kLayer + CovarianceFeature::kCount,   ///< The 3 x 3 x 3 around it.

    kNeighborCounts = kCube + CovarianceFeature::kCount,  ///< The first of one count per `NeighborGroup`.
    kHeight = kNeighborCounts + 4,                        ///< Of the voxel's centroid, above the ground.
    kPixelArea,                                           ///< At the seed's range.
    kRangeNoise,                                          ///< Of the frame; zero if it is unknown.
    kIsGrid,                                              ///< Whether the rows are `RowSource::kGrid`.
    kCount
  };
};

/// The inputs of `ObstacleModel::pixels`, one byte each.
struct PixelFeature {
  enum Index {
    // The mean of each `LocalFeature` over the nearby pixels on the same surface.
    kHasNeighbors,
    kRoughness,
    kIsSmooth,
    kIsSpike,
    kHasFarNeighbors,
    kFarRoughness,
    kHasRowNeighbors,
    kRowRoughness,
    kIsSteep,
    kEdgeLength,
    kVerticality,
    kProminence,
    kBend,
    kLean,
    kPenetration,
    kEmptiness,

    kHeight,             ///< Above the ground.
    kColumnSpacing,      ///< The distance between adjacent columns at the pixel's range.
    kRowSpacing,         ///< The distance between adjacent rows at the pixel's range.
    kSurfacePixelCount,  ///< The number of pixels that the means cover.

    // For each of four windows, the number of beams that end at the pixel's horizontal range, behind it and in front.
    kNearEqualCount,  ///< The near window has 3 rows and 5 columns.
    kNearBehindCount,
    kNearFrontCount,
    kWideEqualCount,  ///< The wide window has 5 rows, and 5 columns at a stride of 3.
    kWideBehindCount,
    kWideFrontCount,
    kRowEqualCount,  ///< The row window has 15 columns at a stride of 2.
    kRowBehindCount,
    kRowFrontCount,
    kColumnEqualCount,  ///< The column window has 17 rows.
    kColumnBehindCount,
    kColumnFrontCount,

    // From the pixel's cell.
    kCellRoughness,
    kCellLogOdds,
    kCellSlenderness,

    // As in `ShapeFeature`.
    kRangeNoise,
    kIsGrid,
    kCount
  };
};
static_assert(PixelFeature::kHeight == int{LocalFeature::kCount});

inline constexpr int kCountsPerDepthWindow = PixelFeature::kWideEqualCount - PixelFeature::kNearEqualCount;

}  // namespace tussock
