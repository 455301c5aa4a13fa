// The ground's surface materials, with their class ids and procedural textures.
#pragma once

#include <array>
#include <cstdint>

#include "sim/class_id.h"
#include "sim/geometry.h"

namespace tussock::sim {

/// The values are the ids in a ground-truth mask.
enum class Surface : std::uint8_t { kNone, kAsphalt, kCobblestones, kGrass, kGravel };

constexpr ClassId to_class_id(Surface surface) {
  constexpr std::array kClasses{ClassId::kNoReturn, ClassId::kRoad, ClassId::kSidewalk, ClassId::kTerrain,
                                ClassId::kOtherGround};
  return kClasses[static_cast<int>(surface)];
}

constexpr Surface to_surface(ClassId id) {
  for (const Surface surface : {Surface::kAsphalt, Surface::kCobblestones, Surface::kGrass, Surface::kGravel}) {
    if (to_class_id(surface) == id) return surface;
  }
  return Surface::kNone;
}

/// Returns the daylight color as red, green and blue from 0 to 255. Detail finer than `blur_m` is attenuated.
Vec3 compute_surface_color(Surface surface, std::uint64_t seed, Vec2 position, double blur_m);

}  // namespace tussock::sim
