#pragma once

#include <cstdint>

namespace tussock {

/// The class of a lidar point.
enum class Label : std::uint8_t {
  kUnknown = 0,  ///< No return, out of range, or too little evidence. Never treat it as free.
  kGround = 1,
  kFoliage = 2,
  kCurvedObstacle = 3,  ///< Includes any solid object that is not known to be flat.
  kFlatObstacle = 4,
};
inline constexpr int kLabelCount = 5;

/// Whether the point is known to be solid. False does not mean free: see `Label::kUnknown`.
constexpr bool is_obstacle(Label label) { return label == Label::kCurvedObstacle || label == Label::kFlatObstacle; }

}  // namespace tussock
