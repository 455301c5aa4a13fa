// The results do not depend on the order of the graph's independent nodes, so the schedule lacks no dependency.
#include "cuda/backend_test.h"
#include "emulator/machine.h"
#include "support/camera_frames.h"
#include "support/obstacle_models.h"
#include "support/poses.h"

namespace tussock::test {
namespace {

using emulator::NodeOrder;

class GraphNodeOrder : public BackendTest, public testing::WithParamInterface<NodeOrder> {
 protected:
  GraphNodeOrder() { emulator::get_machine().node_order = GetParam(); }
  void TearDown() override { emulator::get_machine() = {}; }

  /// A node that runs too early reads zeros in the first frame, and the data of a different scan in the second.
  static void compare_two_frames(Config config) {
    config.cameras = {sim::pinhole_camera(200, 120, 80)};
    config.map.size_m = 16;
    BackendPair backends(config);
    for (const double x_m : {0, 2}) {
      const CameraFrame input(sim::make_uniform_lidar(12, 2, -20, 360), config.cameras, x_m);
      Frame frame = input.view();
      frame.T_world_robot = to_world_pose({{x_m, 0, 1.5}});
      const Result& result = backends.process_and_compare(frame);
      EXPECT_EQ(result.status, Status::kOk);
      EXPECT_EQ(result.cameras[0], CameraStatus::kOk);
      EXPECT_EQ(result.map_status, x_m == 0 ? MapStatus::kStarted : MapStatus::kUpdated);
    }
  }
};

TEST_P(GraphNodeOrder, EachMethodMatchesTheCpu) {
  for (const Method method : {Method::kLearned, Method::kPaper, Method::kScatter}) {
    Config config;
    config.obstacles.method = method;
    compare_two_frames(config);
  }
}

TEST_P(GraphNodeOrder, AllFeaturesAndThePlaneBaseMatchTheCpu) {
  Config config;
  config.obstacles.model = make_all_features_model();
  config.obstacles.keep_samples = true;
  config.terrain.grid.base = GridBase::kPlane;
  compare_two_frames(config);
}

INSTANTIATE_TEST_SUITE_P(Fixed, GraphNodeOrder, testing::Values(NodeOrder::kEarliestFirst, NodeOrder::kLatestFirst),
                         [](const auto& test) {
                           return test.param == NodeOrder::kEarliestFirst ? "EarliestFirst" : "LatestFirst";
                         });

}  // namespace
}  // namespace tussock::test
