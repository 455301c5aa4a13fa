#pragma once

#include <cmath>
#include <string>

#include "tussock/error.h"
#include "tussock/transform.h"

namespace tussock {

/// Throws `Error` unless `motion` is finite and its 3 x 3 part is a rotation. The message ends with `scale_hint` if
/// that part is not orthonormal, or with `reflection_hint` if its determinant is negative.
template <class Scalar>
void check_rigid_transform(const RigidMotion<Scalar>& motion, const char* name, const char* scale_hint,
                           const char* reflection_hint) {
  constexpr double kTolerance = 0.01;
  const auto& T = motion.rows;
  for (const auto& row : T) {
    for (const Scalar value : row) {
      if (!std::isfinite(value)) throw Error(std::string(name) + " must be finite");
    }
  }
  Scalar determinant = 0;
  for (int a = 0; a < 3; ++a) {
    determinant += T[0][a] * (T[1][(a + 1) % 3] * T[2][(a + 2) % 3] - T[1][(a + 2) % 3] * T[2][(a + 1) % 3]);
    for (int b = 0; b < 3; ++b) {
      const double product = T[a][0] * T[b][0] + T[a][1] * T[b][1] + T[a][2] * T[b][2];
      if (std::abs(product - (a == b ? 1 : 0)) <= kTolerance) continue;
      throw Error(std::string(name) + " does not hold a rotation: its rows must be orthonormal, so " + scale_hint);
    }
  }
  if (determinant < 0)
    throw Error(std::string(name) + " mirrors the coordinates (negative determinant); " + reflection_hint);
}

}  // namespace tussock
