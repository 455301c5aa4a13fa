// End-to-end tests of `tussock train obstacles`, `tussock eval` and --obstacle-model.
#include <algorithm>
#include <initializer_list>
#include <map>
#include <ranges>
#include <set>

#include <nlohmann/json.hpp>

#include "io/format_join.h"
#include "io/image.h"
#include "support/run_program.h"
#include "support/scan_files.h"
#include "tussock/obstacle_model.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

using nlohmann::json;

/// Creates the sequence set/a with one labelled scan.
class ObstacleCommands : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    write_labelled_scan("set/a", "0", get_demo_scan());
  }

  static json run_with_json(const std::string& arguments) {
    const ProgramResult result = run_tussock(arguments + " --json");
    EXPECT_EQ(result.exit_code, 0) << result.standard_error;
    return json::parse(result.standard_output);
  }

  static void expect_error(const std::string& arguments, const char* message) {
    const ProgramResult result = run_tussock(arguments);
    EXPECT_EQ(result.exit_code, 1) << arguments;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, message, result.standard_error);
  }

  /// Writes the demo scan to `sequence` with 1000 added to each id, and the label map that undoes this to `map_path`.
  static void write_renumbered_sequence(const fs::path& sequence, const fs::path& map_path,
                                        const std::string& foliage_class = "foliage") {
    const std::map<int, std::string> class_names{
        {0, "ignored"}, {30, "person"}, {70, foliage_class}, {71, "trunk"}, {80, "pole"}};
    std::map<std::string, std::set<int>> ids_by_class;
    sim::Scan scan = get_demo_scan();
    for (sim::Point& point : scan.points) {
      const int id = static_cast<int>(point.class_id);
      const std::string other_class = sim::is_ground(point.class_id) ? "ground" : "solid";
      ids_by_class[class_names.contains(id) ? class_names.at(id) : other_class].insert(id + 1000);
      point.class_id = static_cast<sim::ClassId>(id + 1000);
    }
    write_labelled_scan(sequence, "0", scan);
    std::string yaml;
    for (const auto& [name, ids] : ids_by_class) yaml += std::format("{}: [{}]\n", name, io::join(ids, ", "));
    write_test_file(map_path, yaml);
  }

  /// Writes the demo scan with `ground_id`, `foliage_id` and `solid_id` in place of its ids.
  static void write_relabelled_scan(const std::string& stem, int ground_id, int foliage_id, int solid_id) {
    sim::Scan scan = get_demo_scan();
    for (sim::Point& point : scan.points) {
      const int non_ground_id = sim::is_foliage(point.class_id) ? foliage_id : solid_id;
      point.class_id = static_cast<sim::ClassId>(sim::is_ground(point.class_id) ? ground_id : non_ground_id);
    }
    write_labelled_scan("set/a", stem, scan);
  }

  const std::set<std::string> plot_names_{"precision-recall-cells.svg", "precision-recall-points.svg", "trade-off.svg"};
};

TEST_F(ObstacleCommands, EvalGroupsScoresBySiteDataSetRangeAndClass) {
  write_labelled_scan("set/a-again", "0", get_demo_scan());
  write_labelled_scan("other/b", "0", get_demo_scan());
  write_test_file("other/b/calib.txt", "an invalid calibration, which must not be read");
  write_test_file("other/b/image_2/0.png", "an invalid image, which must not be read");
  const json one = run_with_json("eval set/a --method paper").at("obstacles");
  const json three = run_with_json("eval set/a set/a-again other/b --method paper --out plots").at("obstacles");
  EXPECT_GT(one.at("all").at("obstacle_ap"), 0.5);
  EXPECT_GT(one.at("all").at("cell_obstacle_ap"), 0);
  EXPECT_EQ(three.at("scans"), 3);
  EXPECT_EQ(three.at("all"), one.at("all"));
  EXPECT_EQ(three.at("by_place"), json({{"other/b", one.at("all")}, {"set/a", one.at("all")}}));
  EXPECT_EQ(three.at("by_data_set"), json({{"other", one.at("all")}, {"set", one.at("all")}}));
  EXPECT_TRUE(three.at("by_range").at("over 30 m").at("solid_found").is_null());
  const auto is_near_foliage = [](const sim::Point& point) {
    return sim::is_foliage(point.class_id) && std::hypot(point.x, point.y, point.z) < 30;
  };
  EXPECT_EQ(three.at("by_class").at("70 vegetation").at("points"),
            3 * std::ranges::count_if(get_demo_scan().points, is_near_foliage));
  std::set<std::string> expected_names = plot_names_;
  expected_names.insert({"worst-1.png", "worst-2.png", "worst-3.png"});
  EXPECT_EQ(list_file_names("plots"), expected_names);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "solid_above_log_ratio", io::read_text("plots/trade-off.svg"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "\n70 vegetation ", run_tussock("eval set/a").standard_output);
}

TEST_F(ObstacleCommands, EvalRejectsInvalidInput) {
  EXPECT_EQ(run_tussock("eval set/a --out ''").exit_code, 2);
  expect_error("eval set/a/velodyne", "no labels found");
  expect_error("eval set/a --out set/a/labels/0.label", "cannot create the directory");
  write_test_file("set/a/labels/0.label", to_bytes(std::vector<std::uint32_t>(get_demo_scan().points.size(), 4)));
  expect_error("eval set/a", "SemanticKITTI's ids");
  write_test_file("set/a/labels/0.label", "1234");
  expect_error("eval set/a", "0.label: file size is 4 bytes");
}

TEST_F(ObstacleCommands, LabelMapGivesTheScoresOfTheEquivalentIds) {
  const json expected = run_with_json("eval set/a --single-frames");
  for (const char* foliage_class : {"foliage", "vegetation"}) {
    write_renumbered_sequence("own/a", "own.yaml", foliage_class);
    const json actual = run_with_json("eval --label-map own.yaml own/a --single-frames");
    EXPECT_EQ(actual.at("obstacles").at("all"), expected.at("obstacles").at("all"));
    EXPECT_EQ(actual.at("obstacles").at("by_class").at(foliage_class),
              expected.at("obstacles").at("by_class").at("70 vegetation"));
    EXPECT_EQ(actual.at("map").at("all_scans").at("own/a").at("obstacle_cells_lethal"),
              expected.at("map").at("all_scans").at("set/a").at("obstacle_cells_lethal"));
  }
}

TEST_F(ObstacleCommands, LabelMapOfTheInnermostDirectoryApplies) {
  write_renumbered_sequence("set/b", "own.yaml");
  write_test_file("empty.yaml", "person: []");
  const json sites = run_with_json("eval set/a set/b --label-map set/b/=own.yaml").at("obstacles").at("by_place");
  EXPECT_EQ(sites.at("set/b"), sites.at("set/a"));
  run_with_json("eval set/b --label-map set=own.yaml --label-map empty.yaml");
  expect_error("eval set/a --label-map set/b=own.yaml", "applies to none of the sequences");
  expect_error("eval set/b --label-map own.yaml --label-map empty.yaml", "the same sequences as an earlier one");
}

TEST_F(ObstacleCommands, TerrainClassesReferToTheIdsBeforeTheLabelMap) {
  write_renumbered_sequence("own/a", "own.yaml");
  write_test_file("original.yaml", "grass: [72]");
  write_test_file("renumbered.yaml", "grass: [1072]");
  if (!built_in_terrain_model()) GTEST_SKIP() << "this build has no built-in terrain model";
  const json expected = run_with_json("eval set/a --single-frames --classes original.yaml");
  const json actual = run_with_json("eval own/a --single-frames --classes renumbered.yaml --label-map own.yaml");
  EXPECT_EQ(actual.at("terrain"), expected.at("terrain"));
  EXPECT_EQ(actual.at("map").at("all_scans").at("own/a").at("wrong_terrain").get<double>(),
            expected.at("map").at("all_scans").at("set/a").at("wrong_terrain").get<double>());
}

TEST_F(ObstacleCommands, InvalidLabelMapIsRejectedWithTheReason) {
  write_relabelled_scan("0", 1, 2, 3);
  write_relabelled_scan("1", 0, 2, 3);
  for (const auto& [yaml, reason] : std::vector<std::pair<const char*, const char*>>{
           {"ground: 1\nfoliage: [2]", "own.yaml: no class lists the label ids [0, 3]"},
           {"ground: 1\ntree: [2]", "own.yaml:2: the class must be one of ground, foliage"},
           {"ground: 1\nsolid: [1]", "own.yaml:2: id 1 belongs to both ground and solid"},
           {"ignored: [0, 1, 2, 3]", "every point is unlabelled"}}) {
    write_test_file("own.yaml", yaml);
    expect_error("eval set/a --label-map own.yaml", reason);
  }
}

TEST_F(ObstacleCommands, EvalScoresOnlyRecallWithoutGroundAndFoliageLabels) {
  const json complete = run_with_json("eval set/a").at("obstacles").at("all");
  write_relabelled_scan("0", 0, 0, 30);
  const json partial = run_with_json("eval set/a").at("obstacles").at("all");
  EXPECT_EQ(partial.at("person_found"), complete.at("solid_found"));
  for (const char* metric : {"ground_f1", "obstacle_ap", "cell_obstacle_ap", "calibration_error", "foliage_passable"}) {
    EXPECT_TRUE(partial.at(metric).is_null()) << metric;
  }
}

TEST_F(ObstacleCommands, EvalAddsReproducibleRangeNoise) {
  const json noisy = run_with_json("eval set/a --range-noise-m 0.05").at("obstacles");
  EXPECT_EQ(noisy.at("added_range_noise_m"), 0.05);
  EXPECT_EQ(noisy, run_with_json("eval set/a --range-noise-m 0.05 --threads 1").at("obstacles"));
  EXPECT_NE(noisy.at("all"), run_with_json("eval set/a").at("obstacles").at("all"));
}

TEST_F(ObstacleCommands, EvalDrawsTheFrameWithTheMostDangerousErrorsFirst) {
  const auto count_missed_person_pixels = [](const char* path) {
    constexpr std::array<std::uint8_t, 3> kPink{255, 130, 255};
    const io::Image image = io::read_image(path);
    return std::ranges::count_if(image.pixels | std::views::chunk(3),
                                 [&](const auto& rgb) { return std::ranges::equal(rgb, kPink); });
  };
  write_relabelled_scan("0", 40, 70, 70);  // It has false obstacles, but no dangerous error.
  write_relabelled_scan("1", 40, 30, 50);
  for (const char* stem : {"2", "3", "4", "5"}) write_relabelled_scan(stem, 40, 70, 50);
  run_with_json("eval set/a --out plots");
  EXPECT_GT(count_missed_person_pixels("plots/worst-1.png"), 5 * count_missed_person_pixels("plots/worst-2.png"));
  EXPECT_EQ(list_file_names("plots").size(), plot_names_.size() + 5);

  write_labelled_scan("set/b", "0", get_demo_scan());
  run_with_json("eval set/b --out plots");
  EXPECT_EQ(list_file_names("plots").size(), plot_names_.size() + 1) << "the earlier images must be removed";
}

TEST_F(ObstacleCommands, ModelIsSelectedByOptionOrConfigurationFile) {
  ObstacleModel biased = *built_in_obstacle_model();
  biased.offset = 100;
  write_test_file("robot/biased.model", encode(biased));
  write_test_file("robot/robot.yaml", "obstacles: {model: biased.model}");
  const json scores = run_with_json("eval set/a --obstacle-model robot/biased.model");
  EXPECT_EQ(scores.at("obstacles").at("by_class").at("70 vegetation").at("foliage"), 0);
  EXPECT_NE(scores, run_with_json("eval set/a"));
  write_test_file("printed.yaml", run_tussock("config --config robot/robot.yaml").standard_output);
  EXPECT_EQ(scores, run_with_json("eval set/a --config printed.yaml"));
  expect_error("eval set/a --obstacle-model robot/biased.model --method paper", "requires --method learned");
}

TEST_F(ObstacleCommands, InvalidModelFileIsRejectedWithTheReason) {
  const std::string valid_bytes = encode(*built_in_obstacle_model());
  const auto corrupt_byte = [&](std::size_t index) {
    std::string bytes = valid_bytes;
    bytes[index] ^= 0x40;
    return bytes;
  };
  constexpr std::size_t kVersionByte = 12;
  for (const auto& [bytes, reason] : std::vector<std::pair<std::string, const char*>>{
           {corrupt_byte(valid_bytes.size() / 2), "bad.model: the model is corrupt"},
           {valid_bytes.substr(0, 100), "bad.model: the model is truncated"},
           {corrupt_byte(kVersionByte), "use a newer release"},
           {std::string(valid_bytes).replace(8, 4, "TERR"), "wrong model kind: expected obstacles"},
           {"method: learned", "this is not a Tussock model"}}) {
    write_test_file("bad.model", bytes);
    expect_error("run set/a --out out --obstacle-model bad.model", reason);
  }
  write_test_file("robot.yaml", "obstacles:\n  model: missing.model");
  expect_error("bench set/a --config robot.yaml", "robot.yaml:2: missing.model: cannot read it");
  EXPECT_FALSE(fs::exists("out"));
}

#if TUSSOCK_TRAINING

TEST_F(ObstacleCommands, SimulatedModelDependsOnSeedButNotOnThreads) {
  const auto train_model = [](const std::string& arguments) {
    const ProgramResult result =
        run_tussock("train obstacles --simulated 2 --out new/m.model --note Mine. " + arguments);
    EXPECT_EQ(result.exit_code, 0) << result.standard_error;
    return io::read_text("new/m.model");
  };
  const std::string first = train_model("--seed 5 --threads 1");
  EXPECT_TRUE(train_model("--seed 5 --threads 2") == first);
  const ObstacleModel model = decode_obstacle_model(first);
  EXPECT_EQ(model.training_data, "Labelled scans: none. Simulated scans: 2. Seed 5. Mine.");
  EXPECT_FALSE(decode_obstacle_model(train_model("--seed 6")).network.layers.at(0).weights ==
               model.network.layers.at(0).weights);
}

TEST_F(ObstacleCommands, TrainingAppliesTheLabelMap) {
  write_renumbered_sequence("own/a", "own.yaml");
  expect_error("train obstacles own/a --label-map own.yaml --out own.yaml", "overwrite an input");
  ASSERT_EQ(run_tussock("train obstacles own/a --label-map own.yaml --simulated 0 --out m").exit_code, 0);
  EXPECT_GT(run_with_json("eval set/a --obstacle-model m").at("obstacles").at("all").at("obstacle_ap"), 0.9);
}

TEST_F(ObstacleCommands, CrossValidationScoresEachSiteWithAModelTrainedWithoutIt) {
  // The labels of set/b are inverted, so only a model trained on a site can score well on that site.
  sim::Scan inverted = get_demo_scan();
  for (sim::Point& point : inverted.points) {
    if (sim::is_ground(point.class_id)) continue;
    point.class_id = sim::is_foliage(point.class_id) ? sim::ClassId::kPole : sim::ClassId::kVegetation;
  }
  for (const char* name : {"0", "1", "2"}) write_labelled_scan("set/b", name, inverted);
  const ProgramResult result =
      run_tussock("train obstacles set/a set/b --simulated 0 --scans 2 --folds places --out m --plots plots --json");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "an evenly spaced subset of 2 of the 4 scans", result.standard_error);
  EXPECT_EQ(load_obstacle_model("m")->training_data,
            "Labelled scans: set/a (1), set/b (1). Simulated scans: 0. Seed 1.");
  const json report = json::parse(result.standard_output);
  EXPECT_EQ(report.at("folds"), 2);
  for (const char* key : {"obstacles", "obstacles_half_beams"}) {
    EXPECT_EQ(report.at(key).at("scans"), 4);
    for (const char* site : {"set/a", "set/b"}) {
      EXPECT_LT(report.at(key).at("by_place").at(site).at("solid_found"), 0.3) << key << ' ' << site;
    }
  }
  EXPECT_EQ(list_file_names("plots"), plot_names_);

  // The written model is trained on both sites. As a control, a model trained on a site scores well on it.
  ASSERT_EQ(run_tussock("train obstacles set/a set/b --simulated 0 --scans 2 --out both.model").exit_code, 0);
  EXPECT_TRUE(encode(*load_obstacle_model("m")) == encode(*load_obstacle_model("both.model")));
  ASSERT_EQ(run_tussock("train obstacles set/a --simulated 0 --out a.model").exit_code, 0);
  EXPECT_GT(run_with_json("eval set/a --obstacle-model a.model").at("obstacles").at("all").at("solid_found"), 0.8);
}

// The feature indices are part of the model file format.
constexpr std::initializer_list<int> kEdgeFeatures{8, 9};  // The same in the network and the pixel forest.
constexpr std::initializer_list<int> kHoughResponseFeatures{32, 33, 34, 35, 36, 37};
constexpr std::initializer_list<int> kWideDepthFeatures{23, 24, 25};

bool splits_on_any(const Forest& forest, std::initializer_list<int> features) {
  return std::ranges::any_of(forest.splits, [&](const Forest::Split& split) {
    return split.threshold < UINT8_MAX && std::ranges::contains(features, split.feature);
  });
}

bool reads_any(const CellNetwork& network, std::initializer_list<int> features) {
  constexpr int kInputCount = ObstacleModel::kCellFeatureCount + ObstacleModel::kShapeFeatureCount;
  return std::ranges::any_of(network.layers.at(0).weights | std::views::chunk(kInputCount), [&](const auto& weights) {
    return std::ranges::any_of(features, [&](int feature) { return weights[feature] != 0; });
  });
}

TEST_F(ObstacleCommands, StandardFeaturesAreTheDefaultAndExcludeEdgeAndHoughFeatures) {
  ASSERT_EQ(run_tussock("train obstacles set/a --simulated 0 --out default.model").exit_code, 0);
  ASSERT_EQ(run_tussock("train obstacles set/a --simulated 0 --features standard --out standard.model").exit_code, 0);
  EXPECT_TRUE(io::read_text("default.model") == io::read_text("standard.model"));
  const auto model = load_obstacle_model("standard.model");
  EXPECT_FALSE(reads_any(model->network, kEdgeFeatures));
  EXPECT_FALSE(reads_any(model->network, kHoughResponseFeatures));
  EXPECT_FALSE(splits_on_any(model->pixels, kEdgeFeatures));
  EXPECT_FALSE(splits_on_any(model->pixels, kWideDepthFeatures));
}

TEST_F(ObstacleCommands, AllFeaturesTrainsAModelThatUsesEdgeAndHoughFeatures) {
  const ProgramResult result = run_tussock("train obstacles set/a --simulated 2 --features all --out all.model");
  ASSERT_EQ(result.exit_code, 0) << result.standard_error;
  const auto model = load_obstacle_model("all.model");
  EXPECT_EQ(model->training_data, "Labelled scans: set/a (1). Simulated scans: 2. Seed 1. Features: all.");
  EXPECT_TRUE(reads_any(model->network, kEdgeFeatures));
  EXPECT_TRUE(reads_any(model->network, kHoughResponseFeatures));
  EXPECT_TRUE(splits_on_any(model->pixels, kEdgeFeatures));
  EXPECT_TRUE(splits_on_any(model->pixels, kWideDepthFeatures));

  const json metrics = run_with_json("eval set/a --obstacle-model all.model").at("obstacles").at("all");
  EXPECT_GT(metrics.at("solid_found"), 0.8);
  EXPECT_GT(metrics.at("foliage_passable"), 0.8);
}

TEST_F(ObstacleCommands, AllFeaturesApplyToTheCrossValidationModels) {
  write_labelled_scan("set/b", "0", get_demo_scan());
  const json report = run_with_json("train obstacles set/a set/b --simulated 0 --features all --folds places --out m");
  EXPECT_EQ(report.at("folds"), 2);
  EXPECT_TRUE(reads_any(load_obstacle_model("m")->network, kHoughResponseFeatures));

  // The fold model that scores set/b is trained only on set/a, so a separate training reproduces it.
  const auto evaluate_on_b = [](const std::string& feature_set) {
    EXPECT_EQ(run_tussock("train obstacles set/a --simulated 0 --out fold.model --features " + feature_set).exit_code,
              0);
    return run_with_json("eval set/b --obstacle-model fold.model").at("obstacles").at("all");
  };
  const json& held_out = report.at("obstacles").at("by_place").at("set/b");
  EXPECT_EQ(held_out, evaluate_on_b("all"));
  EXPECT_NE(held_out, evaluate_on_b("standard"));
}

TEST_F(ObstacleCommands, TrainingRejectsInvalidInputBeforeWritingAModel) {
  write_labelled_scan("set/a-again", "0", get_demo_scan());
  expect_error("train obstacles --simulated 0 --out m", "there is no training data");
  expect_error("train obstacles set/a set/a-again --folds places --out m", "at least two sites");
  expect_error("train obstacles set/a --plots plots --out m", "needs --folds places");
  expect_error("train obstacles set/a --out set", "the name of a file");
  expect_error("train obstacles set/a --out set/a/labels/0.label", "overwrite an input");
  write_test_file("set/a/labels/0.label", to_bytes(std::vector<std::uint32_t>(get_demo_scan().points.size(), 4)));
  expect_error("train obstacles set/a --out m", "none of the labelled scans");
  EXPECT_FALSE(fs::exists("m"));
}

#else

TEST_F(ObstacleCommands, TrainingNamesTheMissingLibrary) { expect_error("train obstacles --out m", "libxgboost-dev"); }

#endif

}  // namespace
}  // namespace tussock::test
