// With pose error and moving objects, the map is bit-identical on the CUDA back end and on any number of CPU threads.
#include <format>
#include <vector>

#include "cuda/backend_test.h"
#include "support/moving_objects_drive.h"

namespace tussock::test {
namespace {

class SameMap : public BackendTest {
 protected:
  static void compare_drive(Config config) {
    config = make_backend_config(Backend::kCpu, config);
    Pipeline single_threaded(config);
    Pipeline gpu(make_backend_config(Backend::kCuda, config));
    config.threads = 3;
    Pipeline multi_threaded(config);
    DriveCoverage coverage;
    for (const DriveFrame& frame : simulate_moving_objects_drive()) {
      SCOPED_TRACE(std::format("time_s = {}", frame.time_s));
      const Result& expected = single_threaded.process(frame.view());
      expect_same_results(gpu.process(frame.view()), expected);
      expect_same_results(multi_threaded.process(frame.view()), expected);
      if (HasFailure()) return;
      coverage.add_result(expected);
    }
    coverage.expect_complete();
  }
};

TEST_F(SameMap, WithPoseErrorAndMovingObjects) { compare_drive(make_drive_config()); }

TEST_F(SameMap, WithPoseErrorMovingObjectsAndPassableFoliage) {
  Config config = make_drive_config();
  config.robot.max_foliage_height_m = 0.9F;
  compare_drive(config);
}

}  // namespace
}  // namespace tussock::test
