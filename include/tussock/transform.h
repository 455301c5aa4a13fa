#pragma once

#include <utility>

namespace tussock {

/// A rigid motion, as the top three rows of its 4 x 4 matrix. `T_a_b` takes coordinates in frame b into frame a.
template <class Scalar>
struct RigidMotion {
  Scalar rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

  RigidMotion() = default;

  /// Converts an Eigen transform or matrix, of floats or doubles.
  template <class EigenTransform, class = decltype(std::declval<EigenTransform>().matrix()(0, 0))>
  RigidMotion(const EigenTransform& transform) {
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 4; ++column)
        rows[row][column] = static_cast<Scalar>(transform.matrix()(row, column));
    }
  }
};

/// A transform between two sensor frames.
using Transform = RigidMotion<float>;
/// A pose in the world frame. Double precision resolves millimetres in UTM coordinates.
using WorldPose = RigidMotion<double>;

}  // namespace tussock
