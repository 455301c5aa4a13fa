// Computes the window of the range image that a cell can project to.
#if defined(TUSSOCK_OBSTACLES_CELLS_WINDOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CELLS_WINDOWS_INL_H
#undef TUSSOCK_OBSTACLES_CELLS_WINDOWS_INL_H
#else
#define TUSSOCK_OBSTACLES_CELLS_WINDOWS_INL_H
#endif

#include <cstdint>

#include "kernels/obstacles/cells/view.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::cells {

/// Returns the max dot product of `direction` with an offset from a cell's centre to a point in the cell.
TUSSOCK_DEVICE_INLINE Floats compute_cell_extent(const CellParams& params, const Points& direction) {
  return params.radius_m * sqrt(square(direction.x) + square(direction.y)) + params.half_height_m * abs(direction.z);
}

/// Returns an upper bound, in turns, on the angle that a cell centred at `ray` subtends from `ray` towards `lateral`.
TUSSOCK_DEVICE_INLINE Floats compute_angular_radius(const CellParams& params, const Points& ray,
                                                    const Points& lateral) {
  constexpr float kTurnsPerRadian = 1 / kRadiansPerTurn;
  const Floats distance = sqrt(dot(ray, ray));
  const Floats clearance = (square(distance) - compute_cell_extent(params, ray)) * sqrt(dot(lateral, lateral));
  const Floats turns = compute_cell_extent(params, lateral) * distance / max(clearance, 1e-30F) * kTurnsPerRadian;
  return select(clearance > 0.0F, min(turns, 0.5F), Floats(0.5F));
}

/// Returns the row that contains an elevation, by bisection.
TUSSOCK_DEVICE_INLINE Ints find_row(const RangeImageView& image, Floats elevation_turns) {
  Ints row = 0;
  for (int span = image.shape.row_count; span > 1; span -= span / 2) {
    const Ints lower_row = row + span / 2;
    row = select(elevation_turns < gather(image.row_upper_elevations, lower_row), lower_row, row);
  }
  return row;
}

/// `CellWindow` in lanes. Each word has the first row or run in its low half, and the count in its high half.
struct PackedWindows {
  Ints rows, runs;
};

TUSSOCK_DEVICE_INLINE CellWindow unpack_window(int rows, int runs) {
  return {static_cast<std::uint8_t>(rows), static_cast<std::uint8_t>(rows >> 16),
          static_cast<std::int16_t>(runs & 0xFFFF), static_cast<std::int16_t>(runs >> 16)};
}

/// `center` is the point of the pixel at `row` and `column`.
TUSSOCK_DEVICE_INLINE PackedWindows compute_windows(const RangeImageView& image, const CellParams& params,
                                                    const Points& center, Ints row, Ints column) {
  constexpr int kRunBits = 3;
  static_assert(kCellRunColumnCount == 1 << kRunBits);
  const auto& R = image.scan->levelling.R_level_lidar;
  const Points spin_axis{R[0][2], R[1][2], R[2][2]};
  const Points row_direction = cross(spin_axis, center);

  const Floats elevation = gather(image.row_elevations, row);
  const Floats elevation_radius = compute_angular_radius(params, center, cross(center, row_direction));
  const Ints top = min(find_row(image, elevation + elevation_radius), row);
  const Ints bottom = max(find_row(image, elevation - elevation_radius), row);

  const int column_count = image.shape.column_count;
  const int runs_per_turn = column_count / kCellRunColumnCount;
  const Ints column_radius = 1 + to_int(compute_angular_radius(params, cross(row_direction, spin_axis), row_direction) *
                                        to_float(column_count));
  const Ints first_run = (column - column_radius) >> kRunBits;
  const Ints run_count = min(((column + column_radius) >> kRunBits) + 1 - first_run, Ints(runs_per_turn));
  return {top | (bottom - top) << 16, (first_run + bit_if(first_run < 0, runs_per_turn)) | run_count << 16};
}

}  // namespace tussock::TUSSOCK_TARGET::cells
TUSSOCK_END_TARGET

#endif
