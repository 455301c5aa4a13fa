// How the reports and the map files show a pose correction, a pose mismatch and a levelled world frame.
#include <array>
#include <functional>

#include "io/map_copy.h"
#include "report/drive_outputs.h"
#include "report/json.h"
#include "report/reports.h"
#include "report/status_warnings.h"
#include "support/temporary_directory.h"

namespace tussock::test {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

class PoseOutputsTest : public TemporaryDirectoryTest {
 protected:
  static io::FrameFiles make_frame_files() { return {"000007", "000007.bin", {}, {}, {}}; }

  /// Returns a rotation about x by slightly less than 180 degrees.
  static WorldPose make_levelling_rotation() {
    WorldPose T_map_world;
    T_map_world.rows[1][1] = T_map_world.rows[2][2] = -0.99999999995;
    T_map_world.rows[1][2] = -0.00001;
    T_map_world.rows[2][1] = 0.00001;
    return T_map_world;
  }

  static std::string capture_standard_error(const std::function<void()>& action) {
    testing::internal::CaptureStderr();
    action();
    return testing::internal::GetCapturedStderr();
  }

  /// Returns the object of `frame` in summary.json.
  static report::Json write_summary(report::FrameReport frame) {
    frame.files = make_frame_files();
    report::SummaryFile summary("summary.json", {}, {});
    summary.add_frame(frame);
    summary.finish();
    return report::Json::parse(io::read_text("summary.json")).at("frames").at(0);
  }

  /// Writes the files of a map with one cell, and returns the text on stderr.
  static std::string write_map_files(const WorldPose& T_map_world) {
    const std::int8_t cost = 0;
    Map map;
    map.rows = map.columns = 1;
    map.cell_size_m = 1;
    map.T_map_world = T_map_world;
    map.cost = {&cost, 1};
    report::RunConfig run_config;
    run_config.input = run_config.output_directory = ".";
    run_config.write_visualizations = false;
    io::OutputGuard guard;
    report::DriveOutputs outputs(run_config, guard);
    outputs.add_frame(make_frame_files(), map);
    return capture_standard_error([&] { outputs.finish({}); });
  }
};

TEST_F(PoseOutputsTest, WarningNamesThePosesAndTheFix) {
  const std::array<std::pair<MapStatus, const char*>, 2> cases{
      {{MapStatus::kPoseMismatch, "check that the poses"}, {MapStatus::kPoseJumped, "poses from a continuous frame"}}};
  for (const auto& [status, fix] : cases) {
    const std::string text = capture_standard_error([map_status = status] {
      report::StatusWarnings warnings;
      for (int i = 0; i < 2; ++i) warnings.record_frame(make_frame_files(), Status::kOk, {}, map_status);
      warnings.print_counts();
    });
    EXPECT_PRED_FORMAT2(IsSubstring, std::string("warning: 000007.bin: ") + name_of(status), text);
    EXPECT_PRED_FORMAT2(IsSubstring, fix, text);
    EXPECT_PRED_FORMAT2(IsSubstring, "2 frames had the status pose_", text);
  }
}

TEST_F(PoseOutputsTest, SummaryHasThePoseCorrectionOrNull) {
  report::FrameReport frame;
  EXPECT_TRUE(write_summary(frame).at("pose_correction").is_null());
  frame.pose_correction = {.height_m = 0.1F, .roll_deg = -0.2F, .pitch_deg = 0.3F, .residual_m = 0.04F};
  EXPECT_EQ(write_summary(frame).at("pose_correction").dump(),
            R"({"height_m":0.1,"roll_deg":-0.2,"pitch_deg":0.3,"residual_m":0.04})");
}

TEST_F(PoseOutputsTest, SummaryHasTheUnroundedMapFrameOrNull) {
  report::FrameReport frame;
  EXPECT_TRUE(write_summary(frame).at("map").at("T_map_world").is_null());
  frame.T_map_world = make_levelling_rotation();
  EXPECT_EQ(write_summary(frame).at("map").at("T_map_world"),
            report::Json::parse("[[1, 0, 0, 0], [0, -0.99999999995, -1e-5, 0], [0, 1e-5, -0.99999999995, 0]]"));
}

TEST_F(PoseOutputsTest, MapInTheWorldFrameHasNoNoteAndNoRotation) {
  EXPECT_EQ(write_map_files({}), "");
  EXPECT_PRED_FORMAT2(IsNotSubstring, "T_map_world", io::read_text("map.yaml"));
}

TEST_F(PoseOutputsTest, LevelledMapHasANoteAndItsRotation) {
  EXPECT_PRED_FORMAT2(IsSubstring, "note: ./map.yaml: the z axis", write_map_files(make_levelling_rotation()));
  const std::string yaml = io::read_text("map.yaml");
  EXPECT_PRED_FORMAT2(IsSubstring, "\nT_map_world: [[1.000000000000, ", yaml);
  EXPECT_PRED_FORMAT2(IsSubstring, "], [0.000000000000, -0.999999999950, -0.000010000000, 0.000000000000], [", yaml);
}

TEST(MapCopy, OwnsTheMovingLayer) {
  std::uint8_t moving = kPossibleMovingObject;
  Map map;
  map.moving = {&moving, 1};
  io::MapCopy copy;
  copy.assign(map);
  moving = kNoMovingObject;
  EXPECT_EQ(copy.view().moving[0], kPossibleMovingObject);
}

}  // namespace
}  // namespace tussock::test
