// The panels that `draw_scan` combines.
#pragma once

#include <functional>

#include "tussock/details.h"
#include "tussock/label.h"
#include "tussock/span.h"
#include "visualization/canvas.h"

namespace tussock::visualization {

/// Returns the colour of a pixel that has a point.
using PixelColorFunction = std::function<PaletteIndex(const Details::Pixel&)>;

/// Draws the background of a top view: its caption, the lidar at pixel (`lidar_x`, `lidar_y`), and range rings up to
/// `max_range_m`.
void draw_range_rings(const Box& box, int lidar_x, int lidar_y, float max_range_m, float pixels_per_m, Canvas& canvas);

/// Draws a top view in a square `box`, with the x axis up.
void draw_top_view(const Details& details, const PixelColorFunction& get_color, float half_extent_m, const Box& box,
                   Canvas& canvas);
/// As above, in the colours of `labels`. Higher points are brighter.
void draw_top_view(const Details& details, Span<Label> labels, float half_extent_m, const Box& box, Canvas& canvas);

/// Draws the range image as a panorama, with the x axis in the centre. A sector of up to 270 degrees around the x axis
/// is enlarged.
void draw_range_view(const Details& details, const PixelColorFunction& get_color, const Box& box, Canvas& canvas);
/// As above, in the colours of `labels`. Nearer points are brighter.
void draw_range_view(const Details& details, Span<Label> labels, float max_range_m, const Box& box, Canvas& canvas);

}  // namespace tussock::visualization
