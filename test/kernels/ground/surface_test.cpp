// Reads the ground surface at positions between the returns, through the functions that later stages call.
#include "kernels/common/scalar_target.h"

#include <gtest/gtest.h>

#include <cmath>
#include <memory>

#include "core/beam_layout/estimate.h"
#include "core/cpu/cpu_backend.h"
#include "core/create_workspace.h"
#include "kernels/ground/stage.h"
#include "kernels/ground/view-inl.h"
#include "sim/objects.h"
#include "support/scans.h"

namespace tussock {
namespace {

/// A slope with a wall 6 m ahead, scanned from a height of 1.5 m.
class GroundSurface : public testing::Test {
 protected:
  GroundSurface() {
    sim::Scene scene;
    scene.ground.slope = {0.1, -0.2};
    sim::add_wall(scene, {6, -4}, {6, 4}, 4);
    const sim::Scan scan = test::make_scan(scene, sim::make_uniform_lidar(64, 10, -25, 512));
    FrameWorkspace workspace = create_frame_workspace(config_, estimate_beam_layout(scan.view(), config_.lidar),
                                                      64 * 512, backend_->get_workspace_memory());
    backend_->bind_workspace(workspace);
    FrameInput input{};
    input.scan.cloud = scan.view();
    input.scan.fit_range = {0, 1};
    backend_->submit_frame(input, {});
    ground_ = make_view(workspace.ground, &workspace.counters->ground);
  }

  float get_z(float x, float y) const { return scalar::interpolate_ground_z(ground_, x, y); }
  float get_distance_to_observed_m(float x, float y) const {
    return scalar::get_distance_to_observed_ground_m(ground_, x, y);
  }

 private:
  Config config_ = test::make_cpu_config();
  std::unique_ptr<ComputeBackend> backend_ = make_cpu_backend(config_);
  GroundView ground_{};
};

TEST_F(GroundSurface, CoversBlindZoneAndOccludedRegions) {
  for (int i = -20; i <= 20; ++i) {
    for (int j = -20; j <= 20; ++j) {
      const float x = 0.5F * static_cast<float>(i);
      const float y = 0.5F * static_cast<float>(j);
      ASSERT_NEAR(get_z(x, y), 0.1F * x - 0.2F * y - 1.5F, 0.06) << "at " << x << ", " << y;
    }
  }
}

TEST_F(GroundSurface, ReportsDistanceToObservedGround) {
  EXPECT_EQ(get_distance_to_observed_m(5, 0), 0);
  EXPECT_EQ(get_distance_to_observed_m(0, -5), 0);
  EXPECT_NEAR(get_distance_to_observed_m(1.3F, 0), 1.3, 0.4);
  EXPECT_NEAR(get_distance_to_observed_m(10, 0), 4, 0.7);
}

TEST_F(GroundSurface, IsDefinedForExtremeAndNonFinitePositions) {
  for (const float x : {0.0F, -1e-30F, 300.0F, -1e30F, INFINITY, NAN}) {
    for (const float y : {0.0F, -1e-30F, 1e30F, NAN}) {
      EXPECT_TRUE(std::isfinite(get_z(x, y))) << x << ", " << y;
      EXPECT_GE(get_distance_to_observed_m(x, y), 0) << x << ", " << y;
    }
  }
}

}  // namespace
}  // namespace tussock
