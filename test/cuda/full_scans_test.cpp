// Compares the back ends on full-size scans. The emulator is slow, so it runs only the first scan of each test.
#include <array>
#include <filesystem>
#include <format>
#include <vector>

#include "cuda/backend_test.h"
#include "sim/scenes.h"
#include "support/real_data.h"

namespace tussock::test {
namespace {

using FullScans = BackendTest;

/// The sequences that scripts/pack-gpu-check puts in its bundle.
constexpr std::array kBundledSequences{"beams32/nuscenes-a", "kitti/06", "orchard/00", "rellis/field"};

void compare_with_each_method(const CloudView& cloud) {
  for (const Method method : {Method::kLearned, Method::kPaper, Method::kScatter}) {
    Config config;
    config.obstacles.method = method;
    config.obstacles.keep_samples = method == Method::kLearned;
    BackendPair backends(config);
    for (int i = 0; i < kRepeatCount; ++i) EXPECT_EQ(backends.process_and_compare(cloud).status, Status::kOk);
  }
}

TEST_F(FullScans, SimulatedScansMatchTheCpu) {
  for (const sim::Scene& scene : {sim::forest_scene(), sim::demo_scene()}) {
    for (const sim::Lidar& lidar : {sim::vlp32c(), sim::vlp16(), sim::hdl64(), sim::os1_128()}) {
      SCOPED_TRACE(std::format("{} beams", lidar.beams.size()));
      compare_with_each_method(sim::scan(scene, lidar, sim::pose_above(scene.ground)).view());
      if (kIsEmulated) return;
    }
  }
}

TEST_F(FullScans, RealScansMatchTheCpu) {
  REQUIRE_REAL_DATA();
  for (const std::filesystem::path sequence : kBundledSequences) {
    for (const std::filesystem::path& path : list_files(sequence / "velodyne")) {
      SCOPED_TRACE(path.string());
      const std::vector<float> xyzi = read_data<float>(path);
      compare_with_each_method(CloudView::xyzi(xyzi.data(), xyzi.size() / 4));
      if (kIsEmulated) return;
    }
  }
}

}  // namespace
}  // namespace tussock::test
