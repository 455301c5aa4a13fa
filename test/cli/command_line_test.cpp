// End-to-end tests of the `tussock` executable.
#include <nlohmann/json.hpp>

#include "io/config/config_reader.h"
#include "io/config_writer.h"
#include "io/pcd_writer.h"
#include "io/point_labels.h"
#include "io/sequence.h"
#include "sim/objects.h"
#include "support/run_program.h"
#include "support/scan_files.h"
#include "train/foliage_fit.h"
#include "tussock/details.h"
#include "tussock/pipeline.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

using nlohmann::json;
using testing::IsSubstring;
using FileNames = std::set<std::string>;

json read_summary() { return json::parse(io::read_text("out/summary.json")); }

io::Scan to_io_scan(const sim::Scan& simulated, bool with_ring) {
  io::Scan scan{{}, with_ring};
  for (const sim::Point& point : simulated.points) {
    scan.values.insert(scan.values.end(), {point.x, point.y, point.z, point.intensity});
    if (with_ring) scan.values.push_back(point.ring);
  }
  return scan;
}

/// Returns the PCD file for `scan`, computed by calling the library directly.
std::string compute_expected_pcd(const io::Scan& scan, Config config = {}) {
  config.threads = 1;
  Pipeline pipeline(config);
  io::write_pcd("expected.pcd", scan.view(), pipeline.process({scan.view()}));
  return io::read_text("expected.pcd");
}

/// Creates the directory "sequence" with one labelled scan.
class CommandLine : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    write_labelled_scan("sequence", "a", get_demo_scan());
  }

  const io::Scan scan_ = to_io_scan(get_demo_scan(), false);
};

TEST_F(CommandLine, ProposeBodyEnclosesObjectsThatMoveWithTheRobot) {
  for (int frame = 0; frame < 4; ++frame) {
    sim::Scene scene;
    const double x_m = 0.7 * frame;
    scene.add(sim::ClassId::kBuilding, {{sim::Box{{x_m - 1, 0, 0.7}, {0.1, 0.3, 0.7}}}});
    sim::add_trunk(scene, {1, 1.5});
    sim::add_trunk(scene, {7, -2});
    const sim::Pose pose = sim::pose_above(scene.ground, {x_m, 0}, 1.2);
    write_labelled_scan("drive", std::to_string(frame),
                        sim::scan(scene, sim::make_uniform_lidar(32, 10, -25, 512), pose));
  }
  write_test_file("robot.yaml", "lidar: {position_m: [0.5, 0, 1.2], yaw_deg: 90}");
  const ProgramResult result = run_tussock("propose-body drive --config robot.yaml");
  EXPECT_EQ(result.standard_error, "");
  const std::vector<BodyBox> boxes = io::parse_config(result.standard_output, "body.yaml").robot.body_boxes;
  ASSERT_EQ(boxes.size(), 1U);
  EXPECT_NEAR(boxes[0].min_m[0], 0.15, 0.06);
  EXPECT_NEAR(boxes[0].max_m[1], -0.8, 0.06);
  EXPECT_NEAR(boxes[0].max_m[2], 1.45, 0.06);

  EXPECT_PRED_FORMAT2(IsSubstring, "record while driving",
                      run_tussock("propose-body drive/velodyne/0.bin").standard_error);
}

TEST_F(CommandLine, InvalidCalibrationFailsOnlyCommandsThatUseTheCamera) {
  write_test_file("sequence/image_2/a.png", "corrupt");
  write_test_file("sequence/calib.txt", "P2: 1 2 3");
  write_test_file("lidar.yaml", "terrain: {enabled: false}");
  EXPECT_EQ(run_tussock("run sequence --out out --no-pictures --config lidar.yaml").standard_error, "");
  EXPECT_EQ(run_tussock("propose-body sequence").exit_code, 0);
  if (!built_in_terrain_model()) return;
  EXPECT_PRED_FORMAT2(IsSubstring, "P2 has 3 numbers", run_tussock("run sequence --out out").standard_error);
}

TEST_F(CommandLine, RunWritesLabelsVisualizationsAndASummary) {
  const ProgramResult result = run_tussock("run sequence --out out --backend cpu --threads 1");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  EXPECT_EQ(list_file_names("out"), (FileNames{"a.grid.png", "a.labels.png", "a.map.png", "a.pcd", "summary.json"}));
  EXPECT_TRUE(io::read_text("out/a.pcd") == compute_expected_pcd(scan_));
  EXPECT_PRED_FORMAT2(IsSubstring, "Back end  CPU", result.standard_output);
  EXPECT_PRED_FORMAT2(IsSubstring, "(inferred)", result.standard_output);

  const json run_summary = read_summary();
  EXPECT_EQ(run_summary.at("version"), 1);
  EXPECT_EQ(run_summary.at("terrain_classes"), json(Pipeline().terrain_classes()));
  const json& frame = run_summary.at("frames").at(0);
  EXPECT_EQ(frame.at("status"), "ok");
  EXPECT_EQ(frame.at("points"), scan_.size());
  EXPECT_GT(frame.at("counts").at("ground"), 0);
  EXPECT_NEAR(frame.at("lidar_height_m").get<double>(), 1.5, 0.3);
  EXPECT_TRUE(frame.contains("ground_intensity"));
  EXPECT_EQ(frame.at("range_noise_m").is_number(), result.standard_output.contains("\nNoise "));
  EXPECT_TRUE(frame.at("times_ms").contains("total"));
}

TEST_F(CommandLine, RunWritesEachScanWithItsLabels) {
  const io::Scan with_ring = to_io_scan(get_demo_scan(), true);
  io::Scan mirrored = with_ring;
  for (std::size_t y = 1; y < mirrored.values.size(); y += 5) mirrored.values[y] *= -1;
  write_test_file("sequence/velodyne/b.PCD.BIN", to_bytes(mirrored.values));
  write_test_file("sequence/velodyne/c.bin", to_bytes(scan_.values));
  ASSERT_EQ(run_tussock("run sequence --out out --no-pictures --threads 1").exit_code, 0);
  EXPECT_EQ(list_file_names("out"), (FileNames{"a.pcd", "b.pcd", "c.pcd", "summary.json"}));
  EXPECT_TRUE(io::read_text("out/a.pcd") == compute_expected_pcd(scan_));
  EXPECT_TRUE(io::read_text("out/b.pcd") == compute_expected_pcd(mirrored));
  EXPECT_TRUE(io::read_text("out/c.pcd") == compute_expected_pcd(scan_));
}

TEST_F(CommandLine, OptionsOverrideTheConfigurationFile) {
  write_test_file("robot.yaml", "obstacles: {method: paper, max_range_m: 12}");
  ASSERT_EQ(run_tussock("run sequence --out out --config robot.yaml --method scatter --threads 1").exit_code, 0);
  Config config;
  config.obstacles.method = Method::kScatter;
  config.obstacles.max_range_m = 12;
  EXPECT_TRUE(io::read_text("out/a.pcd") == compute_expected_pcd(scan_, config));
  EXPECT_EQ(run_tussock("config --config robot.yaml --method scatter").standard_output, io::config_to_yaml(config));
  EXPECT_EQ(run_tussock("config").standard_output, io::config_to_yaml({}));
}

TEST_F(CommandLine, RunReportsInvalidFilesAndProcessesTheOthers) {
  write_test_file("sequence/velodyne/0-empty.bin", "");
  write_test_file("sequence/velodyne/1-cut\"\xFF.bin", std::string(100, 'x'));
  fs::create_symlink("missing", "sequence/velodyne/2-missing.bin");
  write_test_file("sequence/velodyne/a.pcd.bin", to_bytes(to_io_scan(get_demo_scan(), true).values));
  const ProgramResult result = run_tussock("run sequence --out out --no-pictures --threads 1");
  EXPECT_EQ(result.exit_code, 1);
  for (const char* message : {"0-empty.bin: the file is empty", "\xFF.bin: file size 100 bytes is not a multiple",
                              "2-missing.bin: cannot read",
                              "a.pcd.bin: its output out/a.pcd collides with the output of sequence/velodyne/a.bin"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, message, result.standard_error);
  }
  EXPECT_EQ(list_file_names("out"), (FileNames{"a.pcd", "summary.json"}));
  const json frames = read_summary().at("frames");
  std::vector<std::string> statuses;
  for (const json& frame : frames) statuses.push_back(frame.at("status"));
  EXPECT_EQ(statuses, (std::vector<std::string>{"error", "error", "error", "ok", "error"}));
}

TEST_F(CommandLine, DegradedFrameGivesAWarning) {
  write_test_file("sequence/velodyne/0.bin", to_bytes(std::vector<float>(400)));
  const ProgramResult result = run_tussock("run sequence --out out");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(result.standard_error,
            std::string("warning: sequence/velodyne/0.bin: empty: ") + describe(Status::kEmpty) + "\n");
  EXPECT_EQ(read_summary().at("frames").at(0).at("counts").at("unknown"), 100);
}

TEST_F(CommandLine, RunWithoutLabelsFailsWithTheMostFrequentCauseAndKeepsItsOutputs) {
  std::vector<float> millimetres = scan_.values;
  for (float& value : millimetres) value *= 1000;
  write_test_file("scans/0.bin", to_bytes(std::vector<float>(400)));
  for (const char* path : {"scans/1.bin", "scans/2.bin"}) write_test_file(path, to_bytes(millimetres));
  const ProgramResult result = run_tussock("run scans --out out --no-pictures");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_PRED_FORMAT2(
      IsSubstring,
      std::string("error: no frame got labels. 2 scans had the status wrong_units: ") + describe(Status::kWrongUnits),
      result.standard_error);
  EXPECT_EQ(list_file_names("out"), (FileNames{"0.pcd", "1.pcd", "2.pcd", "summary.json"}));
}

TEST_F(CommandLine, WriteErrorKeepsTheExistingOutput) {
  write_test_file("out/a.pcd", "earlier");
  const ProgramResult result = run_tussock("run sequence --out out --threads 1", "trap '' XFSZ; ulimit -f 64; ");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "out/a.pcd: cannot write the file", result.standard_error);
  EXPECT_EQ(io::read_text("out/a.pcd"), "earlier");
  EXPECT_EQ(list_file_names("out"), (FileNames{"a.pcd", "summary.json"}));
}

TEST_F(CommandLine, RunInTheScanDirectoryReplacesOnlyEarlierOutputs) {
  const std::string arguments = "run sequence --out sequence/velodyne --no-pictures --threads 1";
  EXPECT_EQ(run_tussock(arguments).exit_code, 0);
  EXPECT_EQ(run_tussock(arguments).exit_code, 0);
  write_test_file("sequence/velodyne/a.pcd", "a recording");
  EXPECT_EQ(run_tussock(arguments).exit_code, 1);
  EXPECT_EQ(io::read_text("sequence/velodyne/a.pcd"), "a recording");
}

TEST_F(CommandLine, InvalidArgumentsFailBeforeAnyOutput) {
  write_test_file("robot.yaml", "\nthread: 1");
  EXPECT_EQ(run_tussock("run sequence --out out --config robot.yaml").standard_error,
            "error: robot.yaml:2: unknown setting 'thread'; did you mean 'threads'?\n");
  for (const char* arguments :
       {"missing", "sequence --config missing.yaml", "sequence --config sequence", "sequence --threads -1"}) {
    EXPECT_EQ(run_tussock(std::string("run --out out ") + arguments).exit_code, 1) << arguments;
  }
  for (const char* arguments : {"", "walk", "train", "run sequence", "run sequence --out out --method guess"}) {
    EXPECT_EQ(run_tussock(arguments).exit_code, 2) << arguments;
  }
  EXPECT_FALSE(fs::exists("out"));
}

TEST_F(CommandLine, BenchReportsEveryStage) {
  const ProgramResult result = run_tussock("bench sequence --json --repeats 1 --threads 1");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  const json report = json::parse(result.standard_output);
  EXPECT_EQ(report.at("frames"), 1);
  EXPECT_TRUE(report.at("median_ms").at("total").is_number());
  const std::string table = run_tussock("bench sequence --repeats 1 --threads 1").standard_output;
  for (const char* stage : kStageNames) {
    EXPECT_TRUE(report.at("median_ms").at(stage).is_number());
    EXPECT_PRED_FORMAT2(IsSubstring, stage, table);
  }
}

TEST_F(CommandLine, TrainFoliageFitsTheFoliageCellsAndKeepsTheOtherSettings) {
  write_test_file("robot.yaml", "threads: 1\nobstacles: {method: scatter, max_range_m: 24}");
  const ProgramResult result =
      run_tussock("train foliage --foliage-ids 5,70 sequence --config robot.yaml --out new/fitted.yaml");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;

  Config expected = io::read_config("robot.yaml");
  expected.obstacles.method = Method::kPaper;
  Pipeline pipeline(expected);
  pipeline.process({scan_.view()});
  train::FoliageFit fit;
  for (const Details::Cell& cell : pipeline.details().cells) {
    if (sim::is_foliage(get_demo_scan().points[cell.point].class_id)) fit.add_cell(cell.centre_m.norm(), cell.response);
  }
  expected.hough.foliage_response = fit.fit_curves();
  expected.obstacles.method = Method::kScatter;
  EXPECT_EQ(io::config_to_yaml(io::read_config("new/fitted.yaml")), io::config_to_yaml(expected));
}

TEST_F(CommandLine, TrainFoliageRejectsInvalidInput) {
  write_test_file("robot.yaml", "threads: 1");
  const auto get_error_output = [](const std::string& arguments) {
    return run_tussock("train foliage --config robot.yaml " + arguments).standard_error;
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "only 0 cells", get_error_output("sequence --out fitted.yaml --foliage-ids 5"));
  EXPECT_PRED_FORMAT2(IsSubstring, "no labels found", get_error_output("sequence/velodyne --out fitted.yaml"));
  EXPECT_PRED_FORMAT2(IsSubstring, "overwrite an input", get_error_output("sequence --out robot.yaml"));
  EXPECT_FALSE(fs::exists("fitted.yaml"));
}

using SimulateCommand = TemporaryDirectoryTest;

TEST_F(SimulateCommand, IntegrationTimeScalesLivoxFramesOnly) {
  const std::string command = "simulate --scene road --image-width 0 ";
  ASSERT_EQ(run_tussock(command + "--lidar mid70 --out short").exit_code, 0);
  ASSERT_EQ(run_tussock(command + "--lidar mid70 --integration-time 0.3 --out long").exit_code, 0);
  EXPECT_GT(fs::file_size("long/velodyne/000000.bin"), 2 * fs::file_size("short/velodyne/000000.bin"));
  EXPECT_PRED_FORMAT2(IsSubstring, "vlp16 is a spinning lidar",
                      run_tussock(command + "--lidar vlp16 --integration-time 0.3 --out rejected").standard_error);
}

/// Creates the directory "sequence" with three simulated frames.
class CommandLineWithCamera : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    if (!built_in_terrain_model()) GTEST_SKIP() << "this build has no built-in terrain model";
    const ProgramResult result = run_tussock("simulate --out sequence --lidar vlp16 --image-width 256 --frames 3");
    ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  }
};

TEST_F(CommandLineWithCamera, SimulateWritesAConsistentSequence) {
  EXPECT_EQ(list_file_names("sequence"),
            (FileNames{"calib.txt", "image_2", "labels", "masks", "poses.txt", "times.txt", "velodyne"}));
  EXPECT_EQ(io::read_text("sequence/times.txt"), "0.0\n0.1\n0.2\n");
  const std::string poses = io::read_text("sequence/poses.txt");
  EXPECT_EQ(std::ranges::count(poses, '\n'), 3);
  EXPECT_PRED_FORMAT2(IsSubstring, "is not empty", run_tussock("simulate --out sequence").standard_error);

  const io::Sequence sequence = io::list_sequence("sequence");
  io::FrameData frame;
  io::read_frame(sequence.frames.at(2), sequence.cameras, frame);
  const std::vector<std::uint16_t> ids = io::read_class_ids(sequence.frames[2].labels, frame.scan.size());
  const io::Mask mask = io::read_mask("sequence/masks/000002.png");
  int visible_count = 0;
  int match_count = 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const float* point = frame.scan.point(i);
    const ImagePoint pixel =
        project(sequence.cameras.at(0), {point[0], point[1], point[2]}).value_or(ImagePoint{-1, -1});
    const sim::Surface surface = sim::to_surface(static_cast<sim::ClassId>(ids[i]));
    if (surface == sim::Surface::kNone || pixel.x < 0 || pixel.x > 255 || pixel.y < 0 || pixel.y > 127) continue;
    ++visible_count;
    const int mask_id = mask.at(static_cast<int>(std::lround(pixel.x)), static_cast<int>(std::lround(pixel.y)));
    if (mask_id == static_cast<int>(surface)) ++match_count;
  }
  EXPECT_GT(match_count, 0.9 * visible_count);
}

TEST_F(CommandLineWithCamera, RunWritesTerrainAndItsVisualizations) {
  write_test_file("my.model", encode(*built_in_terrain_model()));
  fs::remove("sequence/velodyne/000001.bin");
  fs::remove("sequence/image_2/000002.png");
  const ProgramResult result = run_tussock("run sequence --out out --threads 1 --no-crf --terrain-model my.model");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  EXPECT_PRED_FORMAT2(IsSubstring, "000002.bin: camera 0 missing", result.standard_error);
  EXPECT_EQ(list_file_names("out"),
            (FileNames{"000000.calibration.png", "000000.grid.png", "000000.labels.png", "000000.overlay.png",
                       "000000.pcd", "000001.overlay.png", "000001.terrain.png", "000002.grid.png", "000002.labels.png",
                       "000002.pcd", "map.gif", "map.pgm", "map.png", "map.yaml", "summary.json"}));
  const json frames = read_summary().at("frames");
  EXPECT_EQ(frames.at(0).at("cameras").at(0).at("status"), "ok");
  EXPECT_EQ(frames.at(1).at("cameras").at(0).at("status"), "missing");
  EXPECT_GT(frames.at(1).at("terrain_cells").at("grass"), 0);

  const io::Sequence sequence = io::list_sequence("sequence");
  Config config;
  config.threads = 1;
  config.cameras = sequence.cameras;
  config.terrain.field.smoothing = Smoothing::kNone;
  Pipeline pipeline(config);
  io::FrameData frame;
  io::read_frame(sequence.frames[0], sequence.cameras, frame);
  const Span<std::uint8_t> terrain = pipeline.process(frame.view()).terrain;
  const std::string cloud = io::read_text("out/000000.pcd");
  std::vector<std::uint8_t> written;
  constexpr std::size_t kRecordSize = 22;  // The terrain id is the last byte of each PCD record.
  const std::size_t data_offset = cloud.size() - kRecordSize * terrain.size();
  for (std::size_t i = 1; i <= terrain.size(); ++i) written.push_back(cloud[data_offset + kRecordSize * i - 1]);
  EXPECT_TRUE(std::ranges::equal(terrain, written));

  const TerrainGrid grid = pipeline.classify_image(io::read_image("sequence/image_2/000001.png").view()).terrain_grid;
  const io::Mask ids = io::read_mask("out/000001.terrain.png");
  ASSERT_EQ(std::pair(ids.width, ids.height), std::pair(256, 128));
  const int cell_size_px = static_cast<int>(grid.cell_size);
  for (int cell = 0; cell < grid.rows * grid.columns; ++cell) {
    EXPECT_EQ(ids.at(cell % grid.columns * cell_size_px, cell / grid.columns * cell_size_px), grid.terrain[cell]);
  }
  EXPECT_EQ(
      json::parse(run_tussock("bench sequence/image_2 --json --repeats 1 --threads 1").standard_output).at("frames"),
      2);
}

TEST_F(CommandLineWithCamera, InvalidImageFailsOnlyItsFrame) {
  fs::copy("sequence/image_2", "sequence/image_3");
  const std::string calibration = io::read_text("sequence/calib.txt");
  write_test_file("sequence/calib.txt", calibration + "P3" + calibration.substr(2, calibration.find('\n') - 1));
  write_test_file("sequence/image_2/000000.png", io::read_text("sequence/image_2/000000.png").substr(0, 500));
  write_test_file("sequence/image_3/000001.png", io::encode_png(ImageView::packed("ab", 2, 1, PixelFormat::kGrey)));
  const ProgramResult result = run_tussock("run sequence --out out --no-pictures --threads 1");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "image_2/000000.png: invalid PNG", result.standard_error);
  EXPECT_PRED_FORMAT2(IsSubstring, "image_3/000001.png: image size 2 x 1 differs", result.standard_error);
  EXPECT_EQ(list_file_names("out"), (FileNames{"000002.pcd", "map.pgm", "map.yaml", "summary.json"}));
  EXPECT_EQ(read_summary().at("frames").at(2).at("cameras").at(1).at("status"), "ok");
}

TEST_F(CommandLine, DoctorPassesAndListsItsChecks) {
  const ProgramResult result = run_tussock("doctor");
  EXPECT_EQ(result.exit_code, 0) << result.standard_output << result.standard_error;
  EXPECT_PRED_FORMAT2(IsSubstring, "bit-identical", result.standard_output);
  EXPECT_PRED_FORMAT2(IsSubstring, "Obstacles The built-in model", result.standard_output);
  EXPECT_PRED_FORMAT2(IsSubstring, "The GPU against", result.standard_output);
}

}  // namespace
}  // namespace tussock::test
