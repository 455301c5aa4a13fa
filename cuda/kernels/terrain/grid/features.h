// The lidar's terrain features: their scales, and their order within a sample. Model files depend on both.
#pragma once

namespace tussock {

/// A point's height and intensity are each quantized to a level, which is a byte.
inline constexpr int kLevelCount = 256;
/// Height levels are about 4 mm apart, from 0.19 m below the grid's base surface to 0.81 m above it.
inline constexpr float kHeightLevelsPerM = 256;
inline constexpr int kBaseHeightLevel = 48;
/// The intensity level of the frame's median ground return. Level 0 is no intensity.
inline constexpr int kMedianIntensityLevel = 64;

// The histogram features of Laible et al. (2013): `TerrainFeatures::Set::kPaper`.

/// The features of a cell's height levels, or of its intensity levels.
enum LevelFeature { kMinLevel, kMaxLevel, kLevelRange, kMeanLevel, kLevelDeviation, kFirstLevelBin };
inline constexpr int kLevelBinCount = 8;
inline constexpr int kLevelFeatureCount = kFirstLevelBin + kLevelBinCount;
/// The point count, then the features of the heights, then those of the intensities.
inline constexpr int kHistogramLidarFeatureCount = 1 + 2 * kLevelFeatureCount;

// The extended features: `TerrainFeatures::Set::kRich`. A sample has those of the cell's own points, then those of
// each pool, then those of the kerbs.

/// The features of the points in the cell itself.
enum SurfaceFeature {
  kSurfacePointCount,
  kSurfaceRange,
  kSurfaceHeight,
  kSurfaceHeightRange,
  kSurfaceHeightDeviation,
  kSurfaceIntensity,
  kSurfaceIntensityDeviation,
  kSurfaceRoughness,
  kSurfaceFeatureCount
};

/// The features that are averaged over each pool: a rectangle of cells around the sample.
enum PooledFeature {
  kPooledIntensity,
  kPooledRoughness,
  kPooledIntensityChange,
  kPooledHeightVariation,
  kPooledFeatureCount
};
inline constexpr int kLidarPoolCount = 3;

/// The features of the cell's strip, which is traversed outwards from the robot's centre line, y = 0.
enum KerbFeature {
  kMaxStepUp,    ///< Between the centre line and the cell.
  kMaxStepDown,  ///< Likewise.
  kRiseFromLowest,
  kRiseFromCenterLine,
  kCellsSinceKerb,
  kCellsToObstacle,  ///< Further outwards.
  kStepUpBeyond,     ///< Further outwards, decaying with the distance.
  kKerbFeatureCount
};

inline constexpr int kFirstKerbFeature = kSurfaceFeatureCount + kLidarPoolCount * kPooledFeatureCount;
inline constexpr int kExtendedLidarFeatureCount = kFirstKerbFeature + kKerbFeatureCount;

}  // namespace tussock
