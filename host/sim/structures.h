// Objects that are hard to classify: solid ones with gaps that beams pass through, and foliage with flat faces.
#pragma once

#include "sim/geometry.h"
#include "sim/scene.h"

namespace tussock::sim {

ObjectId add_picket_fence(Scene& scene, Vec2 from, Vec2 to, double height_m = 1.2, double picket_width_m = 0.06,
                          double gap_m = 0.06);
ObjectId add_guard_rail(Scene& scene, Vec2 from, Vec2 to, double height_m = 0.75);
ObjectId add_scaffold(Scene& scene, Vec2 from, Vec2 to, double height_m = 4);
ObjectId add_bicycle(Scene& scene, Vec2 position, double heading_deg = 0);
ObjectId add_hedge(Scene& scene, Vec2 from, Vec2 to, double height_m = 1.5, double hits_per_m = 20);

}  // namespace tussock::sim
