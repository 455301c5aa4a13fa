// A simulated scene: the ground and the objects on it.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/class_id.h"
#include "sim/ground.h"
#include "sim/shapes.h"

namespace tussock::sim {

/// Numbers a scene's objects from 1. The ground and no-returns have id 0.
using ObjectId = std::uint32_t;

/// The density and size of the leaves that fill a shape. Leaves are fixed in the world frame.
struct Leaves {
  double hits_per_m = 0;  ///< The reciprocal of a beam's mean free path.
  double width_m = 0.05;
  double height_m = 0.05;
  double cluster_size_m = 0.22;  ///< The density varies on a lattice of this spacing.
};

/// The deviations of a real surface from a smooth, opaque reflector.
struct SurfaceProperties {
  double undulation_m =
      0;  ///< The surface recedes along a beam by up to this, smoothly. For foliage, its envelope does.
  double undulation_size_m = 0.2;  ///< The lattice spacing of the undulation's first octave.
  double transmittance = 0;        ///< The probability that a beam passes the part, as through glass or wire mesh.
  double absorptance = 0;          ///< The probability that a hit gives no return, as on dark paint.
};

/// One convex component of an object.
struct Part {
  Shape shape;
  Leaves leaves{};         ///< The shape is solid if `hits_per_m` is 0.
  double roughness_m = 0;  ///< Standard deviation of a solid surface from the shape.
  ClassId class_id = ClassId::kNoReturn;
  ObjectId object_id = 0;
  SurfaceProperties surface{};
};

/// Set `ground` before adding objects with sim/objects.h, because their positions depend on its height.
struct Scene {
  Ground ground;
  std::vector<Part> parts;

  ObjectId get_next_object_id() const { return parts.empty() ? 1 : parts.back().object_id + 1; }

  /// Adds one object. Parts with leaves get `ClassId::kVegetation`, and the others get `class_id`.
  ObjectId add(ClassId class_id, const std::vector<Part>& object) {
    const ObjectId id = get_next_object_id();
    for (Part part : object) {
      part.class_id = part.leaves.hits_per_m > 0 ? ClassId::kVegetation : class_id;
      part.object_id = id;
      parts.push_back(part);
    }
    return id;
  }
};

}  // namespace tussock::sim
