// A uniform angular grid, for clouds without usable rings.
//
// An image's neighbour fill is the probability that the neighbour of a filled pixel is filled, along rows or along
// columns, whichever is lower. Unlike the filled fraction of the image, it is independent of the field of view.
#pragma once

#include <optional>

#include "core/beam_layout/rows.h"
#include "tussock/beam_layout.h"

namespace tussock::beam_layout {

/// Returns the finest grid of square pixels whose neighbour fill is at least 0.75. `configured_column_count` overrides
/// the pixel size. `points` must not be empty.
BeamLayout estimate_grid(const SphericalPoints& points, std::optional<int> configured_column_count);

/// Returns the neighbour fill of the image with `rows` and `column_count` columns.
float compute_row_fill(const SphericalPoints& points, const RowAssignment& rows, int column_count);

/// Returns the fraction of the points whose range agrees with that of a point in the next column. It is high if the
/// points lie on surfaces, and low if they fill a volume.
float compute_range_coherence(const SphericalPoints& points, const BeamLayout& grid);

/// Whether `points` cover an area of `grid`, and lie on surfaces that are visible from the origin.
bool is_range_scan(const SphericalPoints& points, const BeamLayout& grid);

}  // namespace tussock::beam_layout
