#include "sim/beam_model.h"

#include <cmath>

namespace tussock::sim {

Hit trace_beam(const RayCaster& caster, const BeamModel& model, Vec3 direction, Vec3 shift_m, RandomGenerator& rng) {
  Hit hit = caster.cast_ray(direction, shift_m);
  if (hit.part == nullptr) return hit;
  const double absorptance = hit.part->surface.absorptance;
  if (absorptance > 0 && rng.bernoulli(absorptance)) return {hit.range_m};
  if (model.pulse_length_m == 0) return hit;

  // Two more rays sample opposite sides of the footprint. The random weights stand for reflectivity and overlap.
  const double half_angle_rad = (model.divergence_rad + model.aperture_m / (hit.range_m + 1)) / 2;
  const Vec3 offset = half_angle_rad * cross(direction, {rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-1, 1)});
  double weight_sum = 1;
  double weighted_range_sum_m = hit.range_m;
  for (const Vec3 side : {direction + offset, direction - offset}) {
    const Hit side_hit =
        caster.cast_ray_at_parts((1 / length(side)) * side, shift_m, hit.range_m + model.pulse_length_m);
    if (side_hit.part == nullptr || side_hit.range_m < hit.range_m - model.pulse_length_m) continue;
    const double weight = rng.uniform(0.2, 1.2);
    weight_sum += weight;
    weighted_range_sum_m += weight * side_hit.range_m;
  }
  hit.range_m = weighted_range_sum_m / weight_sum;
  return hit;
}

double quantize_range_m(const BeamModel& model, double range_m) {
  return model.range_step_m > 0 ? model.range_step_m * std::round(range_m / model.range_step_m) : range_m;
}

}  // namespace tussock::sim
