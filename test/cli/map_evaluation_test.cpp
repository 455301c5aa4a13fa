// End-to-end tests of the map's scores in `tussock eval`.
#include <nlohmann/json.hpp>

#include "support/run_program.h"
#include "support/temporary_directory.h"

namespace tussock::test {
namespace {

/// Creates the sequence set/road, with three labelled scans that are 0.2 m apart.
class EvalMapCommand : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    ASSERT_EQ(run_tussock("simulate --out set/road --scene road --lidar vlp16 --image-width 0 --frames 3").exit_code,
              0);
    write_test_file("small.yaml", "map: {size_m: 24, clear_start_radius_m: 8}");
  }

  static nlohmann::json evaluate(const std::string& arguments, int expected_exit_code = 0) {
    const ProgramResult result = run_tussock("eval set/road --json " + arguments);
    EXPECT_EQ(result.exit_code, expected_exit_code) << result.standard_error;
    return nlohmann::json::parse(result.standard_output);
  }

  static nlohmann::json get_row(const nlohmann::json& report, const char* table) {
    return report.at("map").at(table).at("set/road");
  }
};

TEST_F(EvalMapCommand, ScoresALabelledDriveAndTheSameDriveWithoutLabels) {
  const nlohmann::json labelled = get_row(evaluate("--config small.yaml"), "last_scan");
  EXPECT_LT(labelled.at("open_road_lethal").get<double>(), 0.01);
  EXPECT_NEAR(labelled.at("path_m").get<double>(), 0.4, 0.05);
  EXPECT_EQ(labelled.at("path_reachable"), 1);
  EXPECT_GT(labelled.at("reachable_m2"), 50);

  fs::remove_all("set/road/labels");
  const nlohmann::json unlabelled = evaluate("--config small.yaml");
  EXPECT_FALSE(unlabelled.contains("obstacles"));
  EXPECT_TRUE(get_row(unlabelled, "last_scan").at("open_road_lethal").is_null());
  EXPECT_EQ(get_row(unlabelled, "last_scan").at("reachable_m2"), labelled.at("reachable_m2"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "map, last scan",
                      run_tussock("eval set/road --config small.yaml").standard_output);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "no labels found", run_tussock("eval set/road --out plots").standard_error);
}

TEST_F(EvalMapCommand, UsesGroundClassesWithoutRoadLabelsAndSkipsCorruptFrames) {
  constexpr std::uint32_t kGrassId = 72;
  const std::size_t point_count = fs::file_size("set/road/labels/000000.label") / sizeof(kGrassId);
  write_test_file("set/road/labels/000000.label", to_bytes(std::vector<std::uint32_t>(point_count, kGrassId)));
  fs::remove("set/road/labels/000001.label");
  write_test_file("set/road/labels/000002.label", "1234");
  const nlohmann::json report = evaluate("--config small.yaml", 1);
  EXPECT_EQ(get_row(report, "sequences"),
            nlohmann::json({{"scans", 2}, {"labelled_scans", 1}, {"map_resets", 0}, {"has_road", false}}));
  EXPECT_TRUE(get_row(report, "last_scan").at("open_road_lethal").is_number());
}

TEST_F(EvalMapCommand, ScoresOnlySingleFramesWithoutValidPoses) {
  EXPECT_EQ(get_row(evaluate("--config small.yaml --single-frames"), "last_scan").at("path_m"), 0);
  write_test_file("set/road/poses.txt", "1 2 3");
  EXPECT_FALSE(evaluate("").contains("map"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "The poses are ignored", io::read_text("stderr"));
  fs::remove("set/road/poses.txt");
  EXPECT_EQ(get_row(evaluate("--config small.yaml --single-frames"), "sequences").at("scans"), 3);
}

}  // namespace
}  // namespace tussock::test
