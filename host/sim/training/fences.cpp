#include "sim/training/fences.h"

#include <array>

namespace tussock::sim::training {
namespace {

/// A line of posts, with methods that fill the bays between them.
class FenceBuilder {
 public:
  FenceBuilder(Scene& scene, RandomGenerator& rng, Placement placement, double length_m)
      : object_(scene, placement, HeightReference::kLocalGround),
        rng_(rng),
        material_(draw_solid_material(rng, ClassId::kFence, 0.007)),
        length_m_(length_m),
        bay_count_(static_cast<int>(length_m / rng.uniform(1.8, 3.5)) + 1),
        bay_m_(length_m / bay_count_) {}

  void add_posts(double radius_m, double height_m) {
    const double max_lean = rng_.squared_uniform(0, 0.1);
    for (int post = 0; post <= bay_count_; ++post) {
      const Vec3 base{post * bay_m_, 0, -0.1};
      object_.add_cylinder(material_, base,
                           base + (height_m + 0.15) * (make_z_offset(1) + draw_horizontal_offset(rng_, 0, max_lean)),
                           radius_m);
    }
  }

  /// Adds `count` evenly spaced rails or wires, of which the highest is at `top_m`.
  void add_rails(int count, double top_m, double radius_m, double transmittance = 0) {
    Material material = material_;
    material.surface.transmittance = transmittance;
    for (int bay = 0; bay < bay_count_; ++bay) {
      for (int rail = 1; rail <= count; ++rail) {
        const double height_m = top_m * rail / count;
        object_.add_cylinder(material, {bay * bay_m_, 0, height_m}, {(bay + 1) * bay_m_, 0, height_m}, radius_m);
      }
    }
  }

  void add_panels(double bottom_m, double top_m, double thickness_m, double transmittance = 0) {
    Material material = material_;
    material.surface.transmittance = transmittance;
    if (transmittance > 0) material.roughness_m = rng_.squared_uniform(0.003, 0.03);  // Partial echoes are noisy.
    for (int bay = 0; bay < bay_count_; ++bay) {
      object_.add_cuboid(material, {bay * bay_m_, -thickness_m / 2, bottom_m},
                         {(bay + 1) * bay_m_, thickness_m / 2, top_m});
    }
  }

  void add_pickets(double width_m, double gap_m, double height_m) {
    for (int picket = 0; picket * (width_m + gap_m) < length_m_; ++picket) {
      const double x_m = picket * (width_m + gap_m);
      object_.add_cuboid(material_, {x_m, 0.02, 0.05}, {x_m + width_m, 0.04, height_m});
    }
  }

  /// Replaces the material by masonry, which can be much rougher.
  void use_masonry() { material_ = draw_solid_material(rng_, ClassId::kFence, 0.016); }

 private:
  ObjectBuilder object_;
  RandomGenerator& rng_;
  Material material_;
  double length_m_;
  int bay_count_;
  double bay_m_;
};

void add_slatted_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  FenceBuilder fence(scene, rng, placement, length_m);
  const std::array size_m{rng.squared_uniform(0.02, 0.13), rng.uniform(0.03, 0.13), rng.uniform(0.8, 2)};
  fence.add_posts(rng.squared_uniform(0.03, 0.18), size_m[2]);
  fence.add_pickets(size_m[0], size_m[1], size_m[2]);
  fence.add_rails(2, 0.85 * size_m[2], 0.025);
  if (rng.bernoulli(0.4)) fence.add_panels(-0.3, rng.uniform(0.2, 0.7), 0.25);
}

void add_panel_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  FenceBuilder fence(scene, rng, placement, length_m);
  const double height_m = rng.uniform(1, 2.3);
  fence.add_posts(0.06, height_m);
  fence.add_panels(0.05, height_m, 0.03, rng.bernoulli(0.4) ? rng.uniform(0, 0.3) : 0);
}

void add_rail_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  FenceBuilder fence(scene, rng, placement, length_m);
  const double height_m = rng.uniform(0.7, 1.5);
  const int rail_count = rng.uniform_int(1, 5);
  fence.add_posts(rng.uniform(0.025, 0.08), height_m);
  fence.add_rails(rail_count, height_m, rng.uniform(0.018, 0.06));
}

void add_road_barrier(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  FenceBuilder fence(scene, rng, placement, length_m);
  const double height_m = rng.uniform(0.65, 0.9);
  fence.add_posts(0.05, height_m - 0.1);
  fence.add_panels(height_m - 0.3, height_m, 0.06);
  for (const double depth_m : {0.06, 0.25}) fence.add_rails(1, height_m - depth_m, 0.07);
}

}  // namespace

void add_garden_wall(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  FenceBuilder fence(scene, rng, placement, length_m);
  const double height_m = rng.squared_uniform(0.45, 2.4);
  fence.use_masonry();
  fence.add_panels(-0.4, height_m, 0.3);
  if (rng.bernoulli(0.5)) fence.add_panels(height_m, height_m + 0.06, 0.4);
  if (rng.bernoulli(0.4)) fence.add_posts(0.24, height_m + 0.2);
}

void add_wire_or_mesh_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  FenceBuilder fence(scene, rng, placement, length_m);
  const double height_m = rng.uniform(0.9, 2.3);
  const bool has_mesh = rng.bernoulli(0.65);
  const int wire_count = has_mesh ? rng.uniform_int(1, 3) : rng.uniform_int(3, 7);
  fence.add_posts(rng.uniform(0.025, 0.07), height_m);
  // A wire's radius includes that of the beam's footprint, and its transmittance stands for echoes that are too weak.
  const Vec2 wire{rng.uniform(0.006, 0.02), rng.uniform(0, 0.5)};
  fence.add_rails(wire_count, height_m, wire.x, wire.y);
  if (has_mesh) fence.add_panels(0, height_m, 0.01, 1 - rng.squared_uniform(0.07, 0.75));
}

void add_random_fence(Scene& scene, RandomGenerator& rng, Placement placement, double length_m) {
  constexpr std::array kTypes{add_wire_or_mesh_fence, add_wire_or_mesh_fence, add_slatted_fence,
                              add_slatted_fence,      add_panel_fence,        add_rail_fence,
                              add_road_barrier,       add_garden_wall,        add_garden_wall};
  rng.choose(kTypes)(scene, rng, placement, length_m);
}

}  // namespace tussock::sim::training
