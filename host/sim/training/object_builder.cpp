#include "sim/training/object_builder.h"

#include <cmath>

namespace tussock::sim::training {

Material draw_solid_material(RandomGenerator& rng, ClassId class_id, double max_roughness_m) {
  return {class_id,
          rng.squared_uniform(0, max_roughness_m),
          {.undulation_m = rng.uniform(0, 5 * max_roughness_m), .undulation_size_m = rng.uniform(0.08, 0.4)}};
}

Vec3 draw_horizontal_offset(RandomGenerator& rng, double min_m, double max_m) {
  const Vec3 direction = make_direction(rng.uniform(0, 360), 0);
  return rng.uniform(min_m, max_m) * direction;
}

ObjectBuilder::ObjectBuilder(Scene& scene, Placement placement, HeightReference height_reference)
    : scene_(scene),
      origin_(scene.ground.compute_point(placement.position)),
      heading_(make_unit_vector(placement.heading_deg)),
      height_reference_(height_reference),
      object_id_(scene.get_next_object_id()) {}

void ObjectBuilder::add(const Material& material, Frustum frustum) {
  frustum.from = to_world(frustum.from);
  frustum.to = to_world(frustum.to);
  append_part(material, frustum);
}

void ObjectBuilder::add(const Material& material, Ellipsoid ellipsoid) {
  ellipsoid.center = to_world(ellipsoid.center);
  ellipsoid.heading = rotate_2d(ellipsoid.heading, heading_);
  append_part(material, ellipsoid);
}

void ObjectBuilder::add(const Material& material, Box box) {
  box.center = to_world(box.center);
  box.heading = rotate_2d(box.heading, heading_);
  append_part(material, box);
}

void ObjectBuilder::add_post(const Material& material, Vec2 position, double radius_m, double height_m) {
  add_cylinder(material, {position.x, position.y, -0.3}, {position.x, position.y, height_m}, radius_m);
}

void ObjectBuilder::add_cylinder(const Material& material, Vec3 from, Vec3 to, double radius_m) {
  add(material, Frustum{from, to, radius_m, radius_m});
}

void ObjectBuilder::add_cuboid(const Material& material, Vec3 corner, Vec3 opposite_corner) {
  const Vec3 half = 0.5 * (opposite_corner - corner);
  add(material, Box{corner + half, {std::abs(half.x), std::abs(half.y), std::abs(half.z)}});
}

Vec3 ObjectBuilder::to_world(Vec3 position) const {
  const Vec2 world = xy(origin_) + rotate_2d(xy(position), heading_);
  const double base_m =
      height_reference_ == HeightReference::kOrigin ? origin_.z : scene_.ground.compute_height_m(world);
  return {world.x, world.y, base_m + position.z};
}

void ObjectBuilder::append_part(const Material& material, const Shape& shape) {
  scene_.parts.push_back(
      {shape, material.leaves, material.roughness_m, material.class_id, object_id_, material.surface});
}

}  // namespace tussock::sim::training
