#include "sim/training/people.h"

#include <algorithm>
#include <array>

#include "sim/training/vehicles.h"

namespace tussock::sim::training {
namespace {

/// Joint angles in the sagittal plane. Limb angles are measured from straight down, positive forwards.
struct Posture {
  double torso_lean_deg = 0;
  std::array<double, 2> thigh_deg{};
  std::array<double, 2> shin_deg{};
  double foot_height_m = 0;  ///< Of the lower foot.
  bool is_lying = false;
};

Posture draw_posture(RandomGenerator& rng) {
  const double stride_deg = rng.uniform(-28, 28);
  const double choice = rng.uniform();
  if (choice < 0.07) return {rng.uniform(10, 50), {100, 80}, {-40, -55}};                                // Crouching.
  if (choice < 0.13) return {rng.uniform(-10, 20), {85, 90}, {rng.uniform(0, 80), rng.uniform(0, 80)}};  // Sitting.
  const double lean_deg = choice < 0.2 ? rng.uniform(25, 80) : rng.uniform(-3, 10);
  return {lean_deg,
          {stride_deg, -stride_deg},
          {stride_deg - rng.uniform(0, 25), -stride_deg - rng.uniform(0, 25)},
          0,
          choice > 0.95};
}

Vec3 make_limb_vector(double length_m, double angle_deg) {
  const Vec2 direction = make_unit_vector(angle_deg);
  return {length_m * direction.y, 0, -length_m * direction.x};
}

/// Adds a body whose dimensions are those of an adult of 1.75 m, times `scale`.
void add_body(Scene& scene, RandomGenerator& rng, Placement placement, const Posture& posture, double scale) {
  constexpr double kLegSectionM = 0.46;
  ObjectBuilder object(scene, placement);
  Material cloth = draw_solid_material(rng, ClassId::kPerson, 0.016);
  cloth.surface.absorptance = rng.bernoulli(0.25) ? rng.uniform(0, 0.5) : 0;
  const double girth = scale * rng.uniform(0.9, 1.35);
  const auto compute_leg_height_m = [&](int leg) {
    return -make_limb_vector(kLegSectionM, posture.thigh_deg[leg]).z -
           make_limb_vector(kLegSectionM, posture.shin_deg[leg]).z;
  };
  const Vec3 hip = make_z_offset(posture.foot_height_m + std::max(compute_leg_height_m(0), compute_leg_height_m(1)));
  const auto to_object_frame = [&](Vec3 a) {
    return scale * (posture.is_lying ? Vec3{-a.z, a.y, 0.14 + 0.4 * a.x} : a);
  };
  const auto add_limb = [&](Vec3 from, Vec3 to, double from_radius_m, double to_radius_m) {
    object.add(cloth, Frustum{to_object_frame(from), to_object_frame(to), girth * from_radius_m, girth * to_radius_m});
  };
  const auto add_ellipsoid = [&](Vec3 center, Vec3 radii_m) {
    object.add(cloth, Ellipsoid{to_object_frame(center), scale * radii_m});
  };

  const Vec3 spine = make_limb_vector(1, 180 - posture.torso_lean_deg);
  const Vec3 neck = hip + 0.54 * spine;
  add_limb(neck, neck + 0.12 * spine, 0.07, 0.05);
  add_ellipsoid(neck + 0.18 * spine, {0.105, 0.09, 0.125});
  add_ellipsoid(neck - 0.05 * spine, {0.12, 0.24, 0.1});
  for (const int index : {0, 1}) {
    const Vec3 side{0, index == 0 ? -1.0 : 1.0, 0};
    add_limb(hip + 0.055 * side - 0.08 * spine, neck + 0.07 * side - 0.04 * spine, 0.12, 0.115);
    const Vec3 knee = hip + 0.1 * side + make_limb_vector(kLegSectionM, posture.thigh_deg[index]);
    add_limb(hip + 0.08 * side, knee, 0.09, 0.065);
    add_limb(knee, knee + rng.uniform(0, 0.07) * side + make_limb_vector(kLegSectionM, posture.shin_deg[index]), 0.065,
             0.05);
    const double arm_deg = rng.bernoulli(0.12) ? rng.uniform(30, 160) : rng.uniform(-25, 30);
    const Vec3 shoulder = neck + 0.2 * side - 0.05 * spine;
    const Vec3 elbow = shoulder + rng.squared_uniform(0.03, 0.16) * side + make_limb_vector(0.3, arm_deg);
    add_limb(shoulder, elbow, 0.055, 0.045);
    add_limb(elbow, elbow + make_limb_vector(0.34, arm_deg + rng.squared_uniform(0, 110)), 0.045, 0.035);
  }
  if (rng.bernoulli(0.2)) add_limb(hip + 0.2 * spine, hip - 0.4 * spine, 0.16, 0.21);              // A coat or a skirt.
  if (rng.bernoulli(0.3)) add_ellipsoid(hip + 0.3 * spine - Vec3{0.2, 0, 0}, {0.13, 0.17, 0.24});  // A backpack.
  if (rng.bernoulli(0.2)) add_ellipsoid(hip + Vec3{0, 0.3, -0.2}, {0.2, 0.08, 0.18});              // A bag.
}

}  // namespace

void add_random_person(Scene& scene, RandomGenerator& rng, Placement placement) {
  const Posture posture = draw_posture(rng);
  add_body(scene, rng, placement, posture, rng.bernoulli(0.15) ? rng.uniform(0.55, 0.85) : rng.uniform(0.88, 1.1));
}

void add_group(Scene& scene, RandomGenerator& rng, Placement placement) {
  for (int person = rng.uniform_int(2, 6); person > 0; --person) {
    add_random_person(
        scene, rng,
        {placement.position + xy(draw_horizontal_offset(rng, 0.3, 1.6)), placement.heading_deg + 50 * rng.normal()});
  }
}

void add_cyclist(Scene& scene, RandomGenerator& rng, Placement placement) {
  add_random_bicycle(scene, rng, placement);
  add_body(scene, rng, placement.translate({-0.25, 0}), {rng.uniform(15, 50), {70, 30}, {-10, 0}, 0.15}, 1);
}

}  // namespace tussock::sim::training
