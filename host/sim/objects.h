// Functions that add an object on a scene's ground. Each returns the object id that the object's points will have.
#pragma once

#include "sim/geometry.h"
#include "sim/scene.h"

namespace tussock::sim {

// Exact shapes, for tests with known answers.

ObjectId add_wall(Scene& scene, Vec2 from, Vec2 to, double height_m = 2, double thickness_m = 0.2);
ObjectId add_pole(Scene& scene, Vec2 position, double radius_m = 0.04, double height_m = 2.5);
ObjectId add_trunk(Scene& scene, Vec2 position, double radius_m = 0.2, double height_m = 4);
ObjectId add_cone(Scene& scene, Vec2 position, double radius_m = 0.18, double height_m = 0.7);

// Natural and composite shapes.

ObjectId add_rock(Scene& scene, Vec2 position, double radius_m = 0.4, double height_m = 0.45);
ObjectId add_log(Scene& scene, Vec2 from, Vec2 to, double radius_m = 0.18);
/// Adds a horizontal branch, `height_m` above the ground at `from`.
ObjectId add_limb(Scene& scene, Vec2 from, Vec2 to, double height_m = 1.3, double radius_m = 0.06);
/// Adds stakes up to 2.5 m apart, connected by four wires.
ObjectId add_wire_fence(Scene& scene, Vec2 from, Vec2 to, double height_m = 1.2);
ObjectId add_car(Scene& scene, Vec2 position, double heading_deg = 0);
ObjectId add_person(Scene& scene, Vec2 position, double heading_deg = 0, double height_m = 1.75);
/// Adds a person on their back, with their feet at `position` and their head towards `heading_deg`.
ObjectId add_lying_person(Scene& scene, Vec2 position, double heading_deg = 0, double height_m = 1.75);

// Foliage, which beams partly penetrate.

ObjectId add_bush(Scene& scene, Vec2 position, double radius_m = 1, double height_m = 1.5, double hits_per_m = 5);
ObjectId add_tall_grass(Scene& scene, Vec2 position, double radius_m = 2, double height_m = 0.8,
                        double hits_per_m = 2.5);
/// Adds a leaning trunk with branches. The crown has the class `kVegetation`.
ObjectId add_tree(Scene& scene, Vec2 position, double trunk_radius_m = 0.2, double height_m = 7);

}  // namespace tussock::sim
