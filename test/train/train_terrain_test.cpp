// End-to-end tests of `tussock train terrain` and of terrain scoring in `tussock eval`.
#include <random>

#include <nlohmann/json.hpp>

#include "io/image.h"
#include "io/kitti_calibration.h"
#include "sim/photo.h"
#include "support/run_program.h"
#include "support/scan_files.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

/// Writes three images with weak noise in the left half and strong noise in the right. In the masks, the left half has
/// `smooth_id`, which is 1 or 2, and the right half has the other id.
void write_image_sequence(const std::string& directory, unsigned seed, int smooth_id = 1) {
  constexpr int kSidePx = 128;
  std::mt19937 rng(seed);
  for (const char* name : {"1.png", "2.png", "3.png"}) {
    std::vector<std::uint8_t> grey;
    std::vector<std::uint8_t> mask;
    for (int i = 0; i < kSidePx * kSidePx; ++i) {
      const bool is_smooth = i % kSidePx < kSidePx / 2;
      grey.push_back(static_cast<std::uint8_t>(100 + rng() % (is_smooth ? 4 : 80)));
      mask.push_back(static_cast<std::uint8_t>(is_smooth ? smooth_id : 3 - smooth_id));
    }
    write_test_file(directory + "/images/" + name,
                    io::encode_png(ImageView::packed(grey.data(), kSidePx, kSidePx, PixelFormat::kGrey)));
    write_test_file(directory + "/masks/" + name,
                    io::encode_png(ImageView::packed(mask.data(), kSidePx, kSidePx, PixelFormat::kGrey)));
  }
}

void write_scan_sequence(const std::string& directory, std::uint64_t seed) {
  const sim::Scene scene = sim::open_road_scene(seed);
  const sim::Pose pose = sim::pose_above(scene.ground);
  write_labelled_scan(directory, "0", sim::scan(scene, sim::make_uniform_lidar(32, 2, -25, 512), pose));
  const Camera camera = sim::pinhole_camera(240, 160, 90);
  write_test_file(directory + "/image_2/0.png", io::encode_png(sim::photograph(scene, camera, pose).view()));
  write_test_file(directory + "/calib.txt", io::format_kitti_calibration(camera));
}

class TrainTerrain : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    write_test_file("classes.yaml", "smooth: {masks: [1], points: [40]}\nrough: {masks: [2], points: [72]}\n");
    write_image_sequence("a", 1);
    write_image_sequence("b", 2);
  }

  static ProgramResult run_training(const std::string& arguments) {
    return run_tussock("train terrain --classes classes.yaml --trees 8 --samples 300 --backend cpu " + arguments);
  }

  static nlohmann::json parse_report(const ProgramResult& result) {
    EXPECT_EQ(result.exit_code, 0) << result.standard_error;
    return nlohmann::json::parse(result.standard_output);
  }

  static void expect_error(const ProgramResult& result, const char* reason) {
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, result.standard_error);
  }
};

TEST_F(TrainTerrain, TrainsOnMasksAndEvaluatesOnANewSequence) {
  const ProgramResult result = run_training("a b --out m --lambda 3 --note mine");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "2 folds, holding out places", result.standard_output);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "Confusion", result.standard_output);
  const auto model = load_terrain_model("m");
  EXPECT_EQ(model->crf_lambda, 3);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "/b (3)", model->training_data);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "mine", model->training_data);

  write_image_sequence("c", 3);
  write_test_file("rough.yaml", "rough: [2]");  // Classes are matched by name.
  const auto score = parse_report(run_tussock("eval c --classes rough.yaml --terrain-model m --json"))["terrain"];
  EXPECT_EQ(score["confusion"], nlohmann::json::parse("[[0, 0, 0], [0, 0, 24]]"));
  write_test_file("mud.yaml", "mud: [2]");
  expect_error(run_tussock("eval c --classes mud.yaml --terrain-model m"),
               "no class 'mud'; its classes are smooth, rough");
}

TEST_F(TrainTerrain, FoldModelsAreTrainedWithoutTheirFold) {
  write_image_sequence("opposite", 3, 2);
  EXPECT_EQ(parse_report(run_training("a b --out m --json"))["methods"]["image"]["mean_tpr"], 1.0);
  EXPECT_EQ(parse_report(run_training("a opposite --out m --json"))["methods"]["image"]["mean_tpr"], 0.0);
}

TEST_F(TrainTerrain, ConfidenceMatchesTheCrossValidatedAccuracy) {
  for (const unsigned seed : {3, 4}) write_image_sequence("c" + std::to_string(seed), seed);
  write_image_sequence("opposite", 5, 2);
  const auto score =
      parse_report(run_training("a b c3 c4 opposite --out m --lambda 2 --beta 2 --json"))["methods"]["CRF"];
  EXPECT_NEAR(score["accuracy"].get<double>(), 0.8, 0.1);
  EXPECT_NEAR(score["confidence"].get<double>(), score["accuracy"].get<double>(), 0.03);
}

TEST_F(TrainTerrain, ConfidenceIsLowOnAnOutOfDistributionSurface) {
  ASSERT_EQ(run_training("a b --out m --lambda 2 --beta 2").exit_code, 0);
  write_image_sequence("known", 3);
  write_image_sequence("striped", 3);
  std::vector<std::uint8_t> stripes(std::size_t{128} * 128);
  for (std::size_t i = 0; i < stripes.size(); ++i) stripes[i] = i / 4 % 2 == 0 ? 60 : 180;
  for (const std::string name : {"1.png", "2.png", "3.png"}) {
    write_test_file("striped/images/" + name,
                    io::encode_png(ImageView::packed(stripes.data(), 128, 128, PixelFormat::kGrey)));
  }
  const auto evaluate_confidence = [](const std::string& directory) -> double {
    return parse_report(
        run_tussock("eval " + directory + " --classes classes.yaml --terrain-model m --json"))["terrain"]["confidence"];
  };
  EXPECT_GT(evaluate_confidence("known"), 0.8);
  EXPECT_LT(evaluate_confidence("striped"), 0.5);
}

TEST_F(TrainTerrain, ModelOfScansAndImagesDependsOnSeedButNotOnThreadsOrArgumentOrder) {
  write_scan_sequence("s", 1);
  write_scan_sequence("t", 2);
  const std::string weight_options = " --lambda 2 --beta 2 --json";
  const auto report = parse_report(run_training("a b s t --out one --threads 1" + weight_options));
  for (const char* method : {"image", "lidar", "fused", "MRF", "CRF"}) {
    EXPECT_GT(report["methods"][method]["mean_tpr"], 0.7) << method;
  }
  EXPECT_EQ(parse_report(run_training("t/ s b ./a --out three --threads 3" + weight_options)), report);
  EXPECT_TRUE(io::read_text("one") == io::read_text("three"));
  ASSERT_EQ(run_training("a b s t --out other --folds none --seed 2").exit_code, 0);
  EXPECT_NE(load_terrain_model("one")->lidar.forest.leaves, load_terrain_model("other")->lidar.forest.leaves);
}

TEST_F(TrainTerrain, SmallLidarForestChangesOnlyTheLidarForest) {
  write_scan_sequence("s", 1);
  write_scan_sequence("t", 2);
  ASSERT_EQ(run_training("a b s t --out standard --folds none").exit_code, 0);
  ASSERT_EQ(run_training("a b s t --out small --folds none --small-lidar-forest").exit_code, 0);
  const auto small = load_terrain_model("small");
  EXPECT_EQ(small->lidar.forest.leaves.size(), 2 * 32 * 16);
  EXPECT_EQ(small->image.forest.leaves, load_terrain_model("standard")->image.forest.leaves);
}

TEST_F(TrainTerrain, RejectsInvalidInputWithoutModifyingFiles) {
  write_test_file("m", "an older model");
  for (const char* input : {"classes.yaml", "a/masks/1.png", "b/images/3.png"}) {
    const std::string before = io::read_text(input);
    expect_error(run_training(std::string("a b --out ") + input), "overwrite an input");
    EXPECT_EQ(io::read_text(input), before);
  }
  expect_error(run_training("a --out b"), "name of a file");
  expect_error(run_training("a ./a/ --out m"), "given twice");
  expect_error(run_training("a/images --out m"), "no labels found");
  expect_error(run_training("a --out m --lambda 0"), "lambda");
  const std::uint8_t pixel = 1;
  write_test_file("b/masks/2.png", io::encode_png(ImageView::packed(&pixel, 1, 1, PixelFormat::kGrey)));
  expect_error(run_training("a b --out m --threads 2"), "2.png: the mask is 1 x 1");
  write_test_file("classes.yaml", "smooth: [1]\nrough: [99]");
  expect_error(run_training("a --out m"), "two classes");
  EXPECT_EQ(io::read_text("m"), "an older model");
}

TEST_F(TrainTerrain, WarnsOfTooFewCellsWithTheSensorAndTheCount) {
  EXPECT_PRED_FORMAT2(
      testing::IsSubstring, "the camera has only 20 training cells of class 'rough'",
      run_tussock("train terrain a --classes classes.yaml --out m --folds none --trees 8 --samples 20").standard_error);
}

TEST_F(TrainTerrain, AClassWithoutCellsKeepsItsIdAndGetsAWarning) {
  write_test_file("classes.yaml", "smooth: [1]\nsnow: [9]\nrough: [2]");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "no forest was trained on class 'snow'",
                      run_training("a --out m --folds none").standard_error);
  EXPECT_EQ(load_terrain_model("m")->image.classes, (std::vector<std::uint8_t>{0, 2}));
}

}  // namespace
}  // namespace tussock::test
