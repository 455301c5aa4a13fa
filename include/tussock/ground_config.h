#pragma once

namespace tussock {

/// Settings of the ground surface estimate, and of the test that labels a point as ground.
struct GroundConfig {
  float max_height_m = 0.2F;      ///< Maximum height of a ground point above the surface.
  float smooth_height_m = 0.03F;  ///< Height limit on perfectly smooth ground. Measured roughness adds to it.
  float foot_height_m = 0.03F;    ///< Height limit near a higher return, or for a point above both neighbours.
  float max_depth_m = 0.3F;       ///< Maximum depth of a ground point. A deeper point is a reflection or a hole.
  float max_step_m = 0.15F;       ///< Maximum height of a step that the surface follows, such as a kerb.
  float max_slope_deg = 32.0F;    ///< Maximum ground slope, including any lidar tilt that is not configured.
  float max_bend_deg = 3.0F;      ///< Maximum change of slope across unobserved ground.
};

}  // namespace tussock
