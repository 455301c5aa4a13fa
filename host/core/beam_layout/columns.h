#pragma once

#include <optional>
#include <vector>

#include "core/beam_layout/rows.h"

namespace tussock::beam_layout {

/// The columns of a range image over a full turn.
struct ColumnLayout {
  int count = 0;
  std::vector<float> shifts;  ///< Azimuth offset of each row, in columns. Empty if the azimuths are irregular.
};

/// Rounds `columns` down to a column count that a range image may have.
int round_column_count(double columns);

/// Returns the fraction of the azimuth steps along the rows that are close to the median step. It is near 1 for one
/// complete revolution of a spinning lidar, and about the fraction of the points that remain after random thinning.
double compute_step_regularity(const SphericalPoints& points, const RowAssignment& rows);

/// Returns the lidar's native column count if its azimuths are regular, and otherwise a count small enough that rows
/// have almost no holes. `configured_count` overrides the count.
ColumnLayout estimate_columns(const SphericalPoints& points, const RowAssignment& rows,
                              std::optional<int> configured_count);

}  // namespace tussock::beam_layout
