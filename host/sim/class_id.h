// The ground-truth classes of simulated returns.
#pragma once

#include <cstdint>

namespace tussock::sim {

/// The class of the surface that a beam hit. The values are SemanticKITTI's ids.
enum class ClassId : std::uint16_t {
  kNoReturn = 0,
  kCar = 10,
  kPerson = 30,
  kRoad = 40,         ///< Asphalt.
  kSidewalk = 48,     ///< Cobblestones.
  kOtherGround = 49,  ///< Gravel.
  kBuilding = 50,
  kFence = 51,
  kVegetation = 70,  ///< Leaves and tall grass.
  kTrunk = 71,       ///< Also limbs and logs.
  kTerrain = 72,     ///< Short grass.
  kPole = 80,
  kOtherObject = 99,  ///< Rocks and cones.
};

constexpr bool is_ground(ClassId id) {
  return id == ClassId::kRoad || id == ClassId::kSidewalk || id == ClassId::kOtherGround || id == ClassId::kTerrain;
}
constexpr bool is_foliage(ClassId id) { return id == ClassId::kVegetation; }
constexpr bool is_solid(ClassId id) { return id != ClassId::kNoReturn && !is_ground(id) && !is_foliage(id); }

}  // namespace tussock::sim
