// Beam layouts and noise parameters of simulated lidars.
#pragma once

#include <optional>
#include <vector>

#include "sim/beam_model.h"
#include "sim/scan_pattern.h"

namespace tussock::sim {

struct Beam {
  double elevation_deg = 0;
  double azimuth_offset_deg = 0;  ///< Relative to the azimuth of the column.
};

/// A spinning lidar, unless it has a `pattern`. Its columns sweep counter-clockwise, and the middle of the sweep faces
/// +x.
struct Lidar {
  std::vector<Beam> beams;         ///< A beam's index is its ring. The presets list the top beam first.
  int column_count = 1024;         ///< Columns per revolution.
  double sector_deg = 360;         ///< The horizontal field of view.
  double range_noise_m = 0.01;     ///< Standard deviation.
  double dropout_probability = 0;  ///< The probability that a return is lost.
  double min_range_m = 0.3;
  double max_range_m = 100;
  BeamModel beam_model;
  std::optional<ScanPattern> pattern;  ///< Replaces `beams`, `column_count` and `sector_deg`.
};

/// Returns a lidar whose beams are evenly spaced in elevation.
Lidar make_uniform_lidar(int beam_count, double top_deg, double bottom_deg, int column_count);

Lidar vlp16();    ///< 16 x 1800, 2 degrees apart.
Lidar hdl32e();   ///< 32 x 2170, from +10.67 to -30.67 degrees.
Lidar vlp32c();   ///< 32 x 1800, dense at the horizon, with azimuth offsets.
Lidar hdl64();    ///< 64 x 2048, in two blocks of different spacing, from +2 to -24.33 degrees.
Lidar os1_128();  ///< 128 x 1024 over 45 degrees, in four staggered columns.

Lidar mid360();  ///< Livox Mid-360: 200,000 points/s over 360 degrees, from -7 to +52 degrees.
Lidar mid70();   ///< Livox Mid-70: 100,000 points/s in a rosette of 70.4 degrees.
Lidar avia();    ///< Livox Avia: 240,000 points/s in a rosette of 70.4 x 77.2 degrees.

}  // namespace tussock::sim
