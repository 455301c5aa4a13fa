// Assembles a scene's object from shapes in the object's own frame.
#pragma once

#include "sim/random.h"
#include "sim/scene.h"

namespace tussock::sim::training {

/// An object's frame on the ground. A linear object, such as a fence, starts at `position` and extends along its x
/// axis.
struct Placement {
  Vec2 position;
  double heading_deg = 0;

  /// Returns this placement, moved by `offset_m` in its own frame.
  Placement translate(Vec2 offset_m) const {
    return {position + rotate_2d(offset_m, make_unit_vector(heading_deg)), heading_deg};
  }
};

/// Functions that add an object with random dimensions and materials.
using AddObject = void (*)(Scene&, RandomGenerator&, Placement);
using AddLinearObject = void (*)(Scene&, RandomGenerator&, Placement, double length_m);

/// The properties of a `Part` other than its shape.
struct Material {
  ClassId class_id = ClassId::kNoReturn;
  double roughness_m = 0;
  SurfaceProperties surface{};
  Leaves leaves{};
};

/// Draws an opaque material with a roughness of up to `max_roughness_m`, and an undulation of a few times that.
Material draw_solid_material(RandomGenerator& rng, ClassId class_id, double max_roughness_m);

/// Draws a horizontal vector with a uniform direction, and a length from `min_m` to `max_m`.
Vec3 draw_horizontal_offset(RandomGenerator& rng, double min_m, double max_m);

/// Defines what z = 0 is in an object's frame.
enum class HeightReference {
  kOrigin,       ///< The ground at the object's origin, for rigid objects.
  kLocalGround,  ///< The ground below each point, for objects that follow it.
};

class ObjectBuilder {
 public:
  /// Starts a new object. Add its parts before another builder adds any.
  ObjectBuilder(Scene& scene, Placement placement, HeightReference height_reference = HeightReference::kOrigin);

  void add(const Material& material, Frustum frustum);
  void add(const Material& material, Ellipsoid ellipsoid);
  void add(const Material& material, Box box);
  /// Adds a vertical cylinder that starts below the ground.
  void add_post(const Material& material, Vec2 position, double radius_m, double height_m);
  void add_cylinder(const Material& material, Vec3 from, Vec3 to, double radius_m);
  /// Adds the axis-aligned box between two opposite corners.
  void add_cuboid(const Material& material, Vec3 corner, Vec3 opposite_corner);

 private:
  Vec3 to_world(Vec3 position) const;
  void append_part(const Material& material, const Shape& shape);

  Scene& scene_;
  Vec3 origin_;
  Vec2 heading_;
  HeightReference height_reference_;
  ObjectId object_id_;
};

}  // namespace tussock::sim::training
