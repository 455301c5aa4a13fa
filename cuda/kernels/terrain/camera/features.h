// The cameras' terrain features, and their order within a sample. Model files depend on that order.
#pragma once

namespace tussock {

// The local ternary patterns of Laible et al. (2013): `TerrainFeatures::Set::kPaper`.

/// A sample is two histograms: of the codes for the brighter neighbours, and of those for the darker ones.
inline constexpr int kLtpCodeCount = 256;
inline constexpr int kLtpBinCount = 2 * kLtpCodeCount;

// The extended features: `TerrainFeatures::Set::kRich`.

/// An image is measured in square texture blocks with this side, in pixels. A block has a byte per channel.
inline constexpr int kTextureBlockSide = 4;
/// The scales are squares with a side of 1, 2 and 4 pixels.
inline constexpr int kTextureScaleCount = 3;
/// The channels of one scale: the second and the first differences of the grey level, and its bright and dark spots.
enum ScaleChannel { kCurvatureX, kCurvatureY, kGradientX, kGradientY, kBrightSpots, kDarkSpots, kScaleChannelCount };
/// The channels that follow those of the scales.
enum ColorChannel {
  kBrightnessChannel = kTextureScaleCount * kScaleChannelCount,
  kRedMinusGreenChannel,
  kGreenMinusBlueChannel,
  kUsedTextureChannelCount
};
inline constexpr int kTextureChannelCount = 24;  ///< A multiple of `kMaxLaneCount`.
static_assert(kUsedTextureChannelCount <= kTextureChannelCount);

/// The features of one scale within one area.
enum ScaleFeature {
  kTextureX,
  kTextureY,
  kTextureAnisotropy,
  kSharpnessX,
  kSharpnessY,
  kSpotPolarity,
  kSpotStrength,
  kScaleFeatureCount
};
/// The features of one area that follow those of its scales.
enum AreaFeature {
  /// The texture of a scale against that of the next finer one.
  kFirstScaleRatio = kTextureScaleCount * kScaleFeatureCount,
  kRedness = kFirstScaleRatio + kTextureScaleCount - 1,
  kYellowness,
  kGreenness,
  kWarmth,
  kAreaFeatureCount
};
/// The areas are the sample's patch, and the patches of the 3 x 3 and of the 5 x 5 cells around it.
inline constexpr int kImageAreaCount = 3;
/// The last feature is the brightness of the patch against that of the widest area.
inline constexpr int kExtendedImageFeatureCount = kImageAreaCount * kAreaFeatureCount + 1;

}  // namespace tussock
