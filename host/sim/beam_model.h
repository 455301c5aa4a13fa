// The systematic errors of a real range measurement: mixed returns, absorption, bias per laser, and quantisation.
#pragma once

#include "sim/geometry.h"
#include "sim/random.h"
#include "sim/ray_caster.h"

namespace tussock::sim {

/// The default is an ideal beam: a line with exact calibration.
struct BeamModel {
  double divergence_rad = 0;  ///< The full angle of the beam's cone.
  double aperture_m = 0;      ///< The beam's diameter at the lidar.
  /// Surfaces in the footprint that are less than this apart in range give one return between them. 0 disables mixing.
  double pulse_length_m = 0;
  double range_bias_m = 0;  ///< Standard deviation of each ring's constant range offset.
  double range_step_m = 0;  ///< Ranges are multiples of this. 0 disables quantisation.
};

/// Returns the first hit of a beam along `direction`, from the caster's origin plus `shift_m`. The class is that of the
/// beam's axis, or `kNoReturn` if the surface absorbs the beam.
Hit trace_beam(const RayCaster& caster, const BeamModel& model, Vec3 direction, Vec3 shift_m, RandomGenerator& rng);

double quantize_range_m(const BeamModel& model, double range_m);

}  // namespace tussock::sim
