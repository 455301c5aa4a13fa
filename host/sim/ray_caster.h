// Finds the first intersection of rays with a scene.
#pragma once

#include <vector>

#include "sim/class_id.h"
#include "sim/geometry.h"
#include "sim/ground.h"
#include "sim/scene.h"

namespace tussock::sim {

struct Hit {
  double range_m = 0;
  ClassId class_id = ClassId::kNoReturn;
  ObjectId object_id = 0;
  const Part* part = nullptr;  ///< Null for the ground.
};

/// Casts rays from around one origin into a scene, which must outlive the caster.
class RayCaster {
 public:
  /// Rays may start up to `max_shift_m` from `origin`.
  RayCaster(const Scene& scene, Vec3 origin, double max_range_m, double max_shift_m = 0);

  /// Returns the first hit along `direction`, a unit vector in the world frame, from the origin plus `shift_m`.
  Hit cast_ray(Vec3 direction, Vec3 shift_m = {}) const;
  /// Like `cast_ray`, but ignores the ground, and parts beyond `max_range_m`.
  Hit cast_ray_at_parts(Vec3 direction, Vec3 shift_m, double max_range_m) const;

 private:
  /// A part, with bounds that reject most rays cheaply.
  struct Candidate {
    const Part* part;
    double min_range_m;
    double min_elevation_sine;
    double max_elevation_sine;
  };

  /// Returns the nearest hit on a part, or `hit` if that is nearer.
  Hit intersect_parts(const Ray& ray, Hit hit) const;

  const Ground& ground_;
  Vec3 origin_;
  double max_range_m_;
  std::vector<std::vector<Candidate>> sectors_;  ///< One list per azimuth sector, sorted by `min_range_m`.
};

}  // namespace tussock::sim
