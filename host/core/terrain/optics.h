// Converts a `Camera` to the `Optics` that the kernels project with.
#pragma once

#include "kernels/common/scan_input.h"
#include "kernels/terrain/camera/camera_inputs.h"
#include "tussock/camera.h"

namespace tussock {

/// Returns the optics for points in the lidar's frame.
Optics make_optics(const Camera& camera);

/// Converts `optics` for points in the lidar's frame to optics for points in the level frame.
Optics transform_to_level_frame(Optics optics, const Levelling& levelling);

}  // namespace tussock
