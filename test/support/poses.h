#pragma once

#include "sim/geometry.h"
#include "tussock/transform.h"

namespace tussock::test {

inline WorldPose to_world_pose(const sim::Pose& pose) {
  const sim::Axes axes(pose);
  WorldPose T_world_sensor;
  int column = 0;
  for (const sim::Vec3& vector : {axes.x, axes.y, axes.z, pose.position_m}) {
    T_world_sensor.rows[0][column] = vector.x;
    T_world_sensor.rows[1][column] = vector.y;
    T_world_sensor.rows[2][column++] = vector.z;
  }
  return T_world_sensor;
}

}  // namespace tussock::test
