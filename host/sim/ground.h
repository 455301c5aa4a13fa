// The shape and the surface materials of a scene's ground.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/class_id.h"
#include "sim/geometry.h"
#include "sim/surface.h"

namespace tussock::sim {

/// A rectangle of one surface material. Its y coordinates are relative to the track's center line, so it follows the
/// track.
struct SurfacePatch {
  Surface surface = Surface::kAsphalt;
  Vec2 min_corner_m;
  Vec2 max_corner_m;
};

/// A height field: the sum of a plane, two scales of value noise, and an optional function. The default is z = 0.
struct Ground {
  Vec2 slope;                   ///< The gradient of the plane: dz/dx and dz/dy.
  double hill_amplitude_m = 0;  ///< Amplitude of the noise with a lattice spacing of 16 m.
  double bump_amplitude_m = 0;  ///< Amplitude of the noise with a lattice spacing of 1.5 m.
  double turf_height_m = 0;     ///< Height of the short grass. It adds range noise, and is labelled as ground.
  std::uint64_t seed = 0;

  std::function<double(Vec2)> height_variation_m;  ///< Optional added height, such as a crest, a bank or a ditch.
  double height_variation_max_slope = 1;           ///< Rays may pass through steeper parts of `height_variation_m`.

  double track_width_m = 0;       ///< Width of a smoother strip of asphalt along x. The remaining ground is grass.
  double track_max_offset_m = 0;  ///< Maximum distance of the track's center line from y = 0.
  std::vector<SurfacePatch> surface_patches;  ///< These override asphalt and grass. The first match has priority.

  double compute_height_m(Vec2 position) const;
  Vec3 compute_point(Vec2 position) const { return {position.x, position.y, compute_height_m(position)}; }
  Surface get_surface(Vec2 position) const;
  ClassId get_class_id(Vec2 position) const { return to_class_id(get_surface(position)); }

  Vec2 get_track_center(double x_m) const;
  /// Returns the distance along y from the track's edge, negative on the track.
  double get_track_edge_distance_m(Vec2 position) const;

  /// Returns the range at which `ray` intersects the ground, or `max_range_m` if that is smaller.
  double intersect(const Ray& ray, double max_range_m) const;
};

}  // namespace tussock::sim
