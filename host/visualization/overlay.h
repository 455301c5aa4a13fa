#pragma once

#include <cstddef>

#include "io/image.h"
#include "tussock/result.h"
#include "visualization/canvas.h"
#include "visualization/legend.h"
#include "visualization/palette.h"
#include "visualization/terrain_views.h"

namespace tussock::visualization {

inline constexpr float kTerrainOpacity = 0.45F;

/// Returns a legend of `classes`, with an entry for obstacle cells if `include_obstacles` is set.
Legend make_terrain_legend(int width, const ClassNames& classes, bool include_obstacles);

/// Returns the colour of a terrain grid cell, which is `kBackgroundColor` for an unknown cell.
PaletteIndex get_cell_color(const TerrainGrid& grid, std::size_t cell_index);

/// Blends `overlay` into the RGB `image`, which has the same size, and adds `legend` above it. Overlay pixels of
/// `kBackgroundColor` are transparent.
io::Image blend_overlay(const io::Image& image, const Canvas& overlay, float opacity, const Legend& legend);

}  // namespace tussock::visualization
