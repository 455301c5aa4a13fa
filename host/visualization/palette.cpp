#include "visualization/palette.h"

#include <algorithm>

#include "tussock/map.h"
#include "tussock/terrain_model.h"

namespace tussock::visualization {
namespace {

constexpr int kFirstLabelIndex = kGuideColor + 1;
constexpr int kLabelShadeCount = 8;  // Few shades make the files smaller and faster to compress.
constexpr float kMinGain = 0.5F;

// Indexed by `Label`. The green is bluish and the red is orange, so that they differ under red-green colour blindness.
constexpr std::array<Rgb, kLabelCount> kLabelColors{
    {{128, 134, 150}, {176, 154, 120}, {58, 214, 140}, {255, 112, 48}, {104, 164, 255}}};

constexpr int kFirstTerrainIndex = kFirstLabelIndex + kLabelCount * kLabelShadeCount;
constexpr int kNearestRangeIndex = kFirstTerrainIndex + kMaxTerrainClasses + kRangeBandCount;

// The order suits the built-in classes. Further classes reuse these colours, darker in each cycle. Red is reserved for
// obstacles.
constexpr std::array<Rgb, 8> kTerrainColors{{{70, 120, 255},
                                             {226, 110, 240},
                                             {56, 220, 120},
                                             {255, 216, 60},
                                             {176, 132, 84},
                                             {60, 224, 236},
                                             {240, 240, 240},
                                             {150, 120, 210}}};
constexpr std::array<Rgb, kRangeBandCount> kRangeColors{
    {{255, 50, 50}, {255, 150, 20}, {250, 240, 40}, {50, 230, 70}, {30, 220, 240}, {60, 100, 255}, {230, 80, 255}}};

constexpr int kGradientShadeCount = 16;
constexpr int kFirstCostIndex = kNearestRangeIndex + 1;
constexpr int kFirstColormapIndex = kFirstCostIndex + kGradientShadeCount;
static_assert(kFirstColormapIndex + kGradientShadeCount <= kPossibleMovingObjectColor);

using Gradient = std::array<Rgb, 3>;
constexpr Gradient kCostGradient{{{104, 114, 130}, {58, 190, 130}, {240, 228, 80}}};
constexpr Gradient kColormapGradient{{{62, 64, 150}, {36, 160, 150}, {250, 232, 60}}};

/// Quantizes `fraction`, clamped to [0, 1], to an index below `shade_count`.
int quantize_fraction(float fraction, int shade_count) {
  const auto count = static_cast<float>(shade_count);
  return fraction > 0 ? static_cast<int>(std::min(fraction * count, count - 1)) : 0;
}

Rgb interpolate_gradient(const Gradient& gradient, int shade) {
  constexpr int kLastShade = kGradientShadeCount - 1;
  const int segment = 2 * shade / kGradientShadeCount;
  const int offset = 2 * shade - segment * kLastShade;
  Rgb color{};
  for (std::size_t i = 0; i < color.size(); ++i) {
    color[i] = static_cast<std::uint8_t>(
        (gradient[segment][i] * (kLastShade - offset) + gradient[segment + 1][i] * offset) / kLastShade);
  }
  return color;
}

Rgb scale_color(Rgb color, float gain) {
  for (std::uint8_t& channel : color) channel = static_cast<std::uint8_t>(static_cast<float>(channel) * gain);
  return color;
}

}  // namespace

PaletteIndex get_terrain_color(int terrain_id) {
  return terrain_id == 0 ? kBackgroundColor : static_cast<PaletteIndex>(kFirstTerrainIndex + terrain_id - 1);
}

PaletteIndex get_range_band_color(int band_index) { return static_cast<PaletteIndex>(kNearestRangeIndex - band_index); }

PaletteIndex get_label_color(Label label, float brightness) {
  return static_cast<PaletteIndex>(kFirstLabelIndex + static_cast<int>(label) * kLabelShadeCount +
                                   quantize_fraction(brightness, kLabelShadeCount));
}

PaletteIndex get_free_cost_color(float fraction) {
  return static_cast<PaletteIndex>(kFirstCostIndex + quantize_fraction(fraction, kGradientShadeCount));
}

PaletteIndex get_moving_object_color(std::uint8_t moving) {
  return moving == kObservedMovingObject ? kObservedMovingObjectColor : kPossibleMovingObjectColor;
}

PaletteIndex get_colormap_color(float fraction) {
  return static_cast<PaletteIndex>(kFirstColormapIndex + quantize_fraction(fraction, kGradientShadeCount));
}

std::vector<Rgb> make_palette() {
  std::vector<Rgb> colors(kTextColor + 1);
  colors[kBackgroundColor] = {30, 33, 39};
  colors[kPanelColor] = {13, 15, 19};
  colors[kGuideColor] = {48, 53, 63};
  colors[kFaintTextColor] = {160, 166, 178};
  colors[kTextColor] = {240, 242, 245};
  int index = kFirstLabelIndex;
  for (const Rgb& base_color : kLabelColors) {
    for (int shade = 0; shade < kLabelShadeCount; ++shade) {
      const float gain = kMinGain + (1 - kMinGain) * static_cast<float>(shade) / (kLabelShadeCount - 1);
      colors[index++] = scale_color(base_color, gain);
    }
  }
  for (std::size_t i = 0; i < kMaxTerrainClasses; ++i) {
    const std::size_t cycle = i / kTerrainColors.size();
    colors[kFirstTerrainIndex + i] =
        scale_color(kTerrainColors[i % kTerrainColors.size()], 1 - 0.2F * static_cast<float>(cycle));
  }
  for (int band_index = 0; band_index < kRangeBandCount; ++band_index) {
    colors[get_range_band_color(band_index)] = kRangeColors[band_index];
  }
  for (int shade = 0; shade < kGradientShadeCount; ++shade) {
    colors[kFirstCostIndex + shade] = interpolate_gradient(kCostGradient, shade);
    colors[kFirstColormapIndex + shade] = interpolate_gradient(kColormapGradient, shade);
  }
  colors[kObstacleCellColor] = {255, 64, 40};
  colors[kObservedMovingObjectColor] = {255, 130, 255};
  colors[kPossibleMovingObjectColor] = {96, 72, 230};
  return colors;
}

}  // namespace tussock::visualization
