// The map files that `tussock run` writes for a sequence with poses.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/map_server.h"
#include "io/poses.h"
#include "support/run_program.h"
#include "support/scan_files.h"
#include "visualization/read_gif.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

constexpr const char* kIdentityPoseLine = "1 0 0 0 0 1 0 0 0 0 1 0\n";

/// Creates a sequence of two scans whose poses are 1 m apart.
class DriveOutputsTest : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    write_labelled_scan("sequence", "000000", get_demo_scan());
    write_labelled_scan("sequence", "000002", get_demo_scan());
    write_test_file("sequence/poses.txt",
                    std::string(kIdentityPoseLine) + kIdentityPoseLine + "1 0 0 1 0 1 0 0 0 0 1 0\n");
  }

  static nlohmann::json read_map_summary(int index) {
    return nlohmann::json::parse(io::read_text("out/summary.json")).at("frames").at(index).at("map");
  }
};

TEST_F(DriveOutputsTest, WritesThePipelinesMapAndItsVisualizations) {
  const ProgramResult result = run_tussock("run sequence --out out --threads 1");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;

  io::Sequence sequence = io::list_sequence("sequence");
  io::read_poses("sequence", {}, sequence);
  Pipeline pipeline;
  io::FrameData frame;
  Map map;
  std::optional<PoseCorrection> correction;
  for (const io::FrameFiles& files : sequence.frames) {
    io::read_frame(files, {}, frame);
    const Result& frame_result = io::process_frame(pipeline, frame);
    map = frame_result.map;
    correction = frame_result.pose_correction;
  }
  EXPECT_TRUE(io::read_text("out/map.pgm") == io::encode_map_pgm(map));
  EXPECT_EQ(io::read_text("out/map.yaml"), io::format_map_yaml(map, "map.pgm"));
  EXPECT_GT(io::read_image("out/map.png").width, 1000);
  EXPECT_EQ(read_gif_frames("out/map.gif").size(), 2);

  EXPECT_EQ(read_map_summary(0).at("status"), "started");
  EXPECT_EQ(read_map_summary(1).at("status"), "updated");
  const nlohmann::json cells = read_map_summary(1).at("cells");
  EXPECT_EQ(cells.at("free"), std::ranges::count_if(map.cost, is_free));
  EXPECT_EQ(cells.at("lethal"), std::ranges::count(map.cost, kLethalCost));
  EXPECT_EQ(cells.at("unknown"), std::ranges::count(map.cost, kUnknownCost));
  const nlohmann::json last_frame = nlohmann::json::parse(io::read_text("out/summary.json")).at("frames").at(1);
  EXPECT_EQ(last_frame.at("pose_correction").is_object(), correction.has_value());
}

TEST_F(DriveOutputsTest, WarnsOfAPoseJumpAndWritesTheMapAfterACorruptLastScan) {
  write_test_file("sequence/poses.txt", std::string(kIdentityPoseLine) + kIdentityPoseLine +
                                            "1 0 0 900 0 1 0 0 0 0 1 0\n" + kIdentityPoseLine);
  write_test_file("sequence/velodyne/000003.bin", "cut");
  const ProgramResult result = run_tussock("run sequence --out out --no-pictures --threads 1");
  EXPECT_PRED_FORMAT2(IsSubstring, "warning: sequence/velodyne/000002.bin: pose_jumped", result.standard_error);
  EXPECT_EQ(list_file_names("out"),
            (std::set<std::string>{"000000.pcd", "000002.pcd", "map.pgm", "map.yaml", "summary.json"}));
  EXPECT_PRED_FORMAT2(IsSubstring, "origin: [8", io::read_text("out/map.yaml"));
}

TEST_F(DriveOutputsTest, InvalidPosesDisableOnlyTheAccumulatedMap) {
  write_test_file("sequence/poses.txt", kIdentityPoseLine);
  const ProgramResult result = run_tussock("run sequence --out out --no-pictures --threads 1");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "error: sequence/poses.txt: too few lines", result.standard_error);
  EXPECT_EQ(list_file_names("out"), (std::set<std::string>{"000000.pcd", "000002.pcd", "summary.json"}));
  EXPECT_EQ(read_map_summary(1).at("status"), "single_frame");

  write_test_file("off.yaml", "map: {enabled: false}");
  EXPECT_EQ(run_tussock("run sequence --out out --no-pictures --threads 1 --config off.yaml").exit_code, 0);
  EXPECT_EQ(read_map_summary(1).at("status"), "off");
}

TEST_F(DriveOutputsTest, IgnoresTheCameraOfAnotherLidar) {
  write_test_file("sequence/image_2/000000.png", "never read");
  write_test_file("robot.yaml", R"(
more_lidars: [{yaw_deg: 180}]
cameras: [{lidar: 1, width: 640, height: 480, fx: 500, fy: 500, cx: 320, cy: 240,
           T_camera_lidar: [0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0]}])");
  const ProgramResult result = run_tussock("run sequence --out out --no-pictures --threads 1 --config robot.yaml");
  EXPECT_EQ(result.exit_code, 0) << result.standard_error;
  EXPECT_PRED_FORMAT2(IsSubstring, "camera 0 is not used", result.standard_error);
}

TEST_F(DriveOutputsTest, DoesNotOverwriteAConfigOrAnotherProgramsMap) {
  write_test_file("out/map.yaml", "threads: 1");
  EXPECT_PRED_FORMAT2(IsSubstring, "overwrite an input",
                      run_tussock("run sequence --out out --config out/map.yaml").standard_error);
  write_test_file("sequence/map.yaml", "image: slam.pgm");
  EXPECT_PRED_FORMAT2(IsSubstring, "was not written by Tussock",
                      run_tussock("run sequence --out sequence").standard_error);
  EXPECT_EQ(io::read_text("sequence/map.yaml"), "image: slam.pgm");
}

}  // namespace
}  // namespace tussock::test
