#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tussock/label.h"

namespace tussock::visualization {

/// An index into the palette, and also a drawing priority: where two colours overlap, the higher index is visible, so
/// that no other label hides an obstacle.
using PaletteIndex = std::uint8_t;

inline constexpr PaletteIndex kBackgroundColor = 0;
inline constexpr PaletteIndex kPanelColor = 1;
inline constexpr PaletteIndex kGuideColor = 2;
inline constexpr PaletteIndex kPossibleMovingObjectColor = 251;
inline constexpr PaletteIndex kObstacleCellColor = 252;
inline constexpr PaletteIndex kObservedMovingObjectColor = 253;
inline constexpr PaletteIndex kFaintTextColor = 254;
inline constexpr PaletteIndex kTextColor = 255;

inline constexpr int kRangeBandCount = 7;

/// `brightness` is from 0 to 1.
PaletteIndex get_label_color(Label label, float brightness = 1);

/// Returns `kBackgroundColor` for `terrain_id` 0, which is unknown.
PaletteIndex get_terrain_color(int terrain_id);

/// `band_index` 0 is the nearest band, which has the highest priority.
PaletteIndex get_range_band_color(int band_index);

/// Maps the cost of a free cell, normalized to [0, 1], to a gradient from grey through green to yellow.
PaletteIndex get_free_cost_color(float fraction);

/// `moving` is a value of `Map::moving` other than `kNoMovingObject`.
PaletteIndex get_moving_object_color(std::uint8_t moving);

/// Maps a quantity, normalized to [0, 1], to a gradient from blue to yellow.
PaletteIndex get_colormap_color(float fraction);

using Rgb = std::array<std::uint8_t, 3>;

/// Returns the RGB value of every `PaletteIndex`.
std::vector<Rgb> make_palette();

}  // namespace tussock::visualization
