// Tests the built-in obstacle model on simulated scenes that it was not trained on.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <print>
#include <vector>

#include "sim/random_scenes.h"
#include "support/scans.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

constexpr std::uint64_t kFirstUntrainedSeed = 1'000'000'000;

class LearnedScenes : public testing::Test {
 protected:
  void SetUp() override {
    if (built_in_terrain_model() == nullptr) GTEST_SKIP() << "this build has no models trained on real data";
  }

  void process_scene(const sim::Scene& scene, const sim::Lidar& lidar = sim::hdl64()) {
    scan_ = make_scan(scene, lidar);
    result_ = &pipeline_.process({scan_.view()});
  }

  template <class LabelPredicate>
  double compute_class_fraction(sim::ClassId id, const LabelPredicate& is_match) const {
    return compute_label_fraction(
        scan_, *result_, [&](const sim::Point& point) { return point.class_id == id; }, is_match);
  }

  static bool is_foliage_or_ground(Label label) { return label == Label::kFoliage || label == Label::kGround; }
  static bool is_foliage(Label label) { return label == Label::kFoliage; }

  static Config make_config_without_terrain() {
    Config config = make_cpu_config(Method::kLearned);
    config.terrain.enabled = false;
    return config;
  }

  Pipeline pipeline_{make_config_without_terrain()};
  sim::Scan scan_;
  const Result* result_ = nullptr;
};

TEST_F(LearnedScenes, TrunkInsideBushIsObstacle) {
  sim::Scene scene;
  for (int i = 0; i < 8; ++i) {
    const sim::Vec2 position = (5 + 0.5 * i) * sim::make_unit_vector(45.0 * i);
    sim::add_trunk(scene, position, 0.15, 1.4);
    sim::add_bush(scene, position, 1.1, 1.8, 1.5);
  }
  process_scene(scene);
  EXPECT_GT(compute_class_fraction(sim::ClassId::kTrunk, is_obstacle), 0.8);
  EXPECT_GT(compute_class_fraction(sim::ClassId::kVegetation, is_foliage_or_ground), 0.7);
}

TEST_F(LearnedScenes, PeopleAreObstaclesForAllRangesAndLidars) {
  sim::Scene scene;
  for (int i = 0; i < 9; ++i) sim::add_person(scene, (1.0 + 2 * i) * sim::make_unit_vector(40.0 * i), 70.0 * i);
  for (const sim::Lidar& lidar : {sim::vlp16(), sim::vlp32c(), sim::hdl64(), sim::os1_128()}) {
    process_scene(scene, lidar);
    EXPECT_LT(compute_class_fraction(sim::ClassId::kPerson, is_foliage), 0.005) << lidar.beams.size() << " beams";
    EXPECT_GT(compute_class_fraction(sim::ClassId::kPerson, is_obstacle), 0.94) << lidar.beams.size() << " beams";
  }
}

TEST_F(LearnedScenes, FoliageElsewhereLowersScoresButKeepsLabels) {
  sim::Scene scene;
  sim::add_person(scene, {6, 0}, 0);
  const auto compute_person_scores = [&] {
    process_scene(scene, sim::vlp16());
    EXPECT_GT(compute_class_fraction(sim::ClassId::kPerson, is_obstacle), 0.94);
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < scan_.points.size(); ++i) {
      if (scan_.points[i].class_id != sim::ClassId::kPerson || !is_obstacle(result_->label[i])) continue;
      EXPECT_GE(result_->score[i], ObstacleConfig().solid_above_probability);
      sum += result_->score[i];
      ++count;
    }
    return sum / count;
  };
  const double score_in_the_open = compute_person_scores();
  EXPECT_EQ(result_->score_odds_factor, 1);

  for (int i = 2; i < 11; ++i) sim::add_bush(scene, 6 * sim::make_unit_vector(30.0 * i), 1.2, 1.8);
  const double score_among_bushes = compute_person_scores();
  EXPECT_EQ(result_->score_odds_factor, 0.1F);
  EXPECT_LT(score_among_bushes, score_in_the_open);
  EXPECT_GT(score_among_bushes, 0.8);
}

TEST_F(LearnedScenes, WallsAreFlatAndTrunksAreCurved) {
  sim::Scene scene;
  sim::add_wall(scene, {8, -5}, {6, 4});
  sim::add_trunk(scene, {-6, 3});
  process_scene(scene);
  EXPECT_GT(compute_class_fraction(sim::ClassId::kBuilding, [](Label label) { return label == Label::kFlatObstacle; }),
            0.9);
  EXPECT_GT(compute_class_fraction(sim::ClassId::kTrunk, [](Label label) { return label == Label::kCurvedObstacle; }),
            0.9);
}

TEST_F(LearnedScenes, IsolatedReturnIsNeverFoliage) {
  scan_ = make_scan({}, sim::hdl32e());
  for (std::size_t i = 0; i < scan_.points.size(); i += 997) {
    sim::Point& isolated_point = scan_.points[i];
    for (float* coordinate : {&isolated_point.x, &isolated_point.y, &isolated_point.z}) *coordinate *= 0.6F;
    isolated_point.class_id = sim::ClassId::kOtherObject;
  }
  Config config = make_config_without_terrain();
  config.obstacles.solid_above_probability = 1;  // No output of the forests makes a point solid.
  pipeline_ = Pipeline(config);
  result_ = &pipeline_.process({scan_.view()});
  EXPECT_EQ(compute_class_fraction(sim::ClassId::kOtherObject, [](Label label) { return label == Label::kUnknown; }),
            1);
}

TEST_F(LearnedScenes, LargerMaxRangeKeepsNearLabels) {
  process_scene(sim::demo_scene(), sim::hdl32e());
  Config config = make_config_without_terrain();
  config.obstacles.max_range_m = 150;
  Pipeline long_range_pipeline(config);
  const Result& long_range_result = long_range_pipeline.process({scan_.view()});
  double classified_count = 0;
  double match_count = 0;
  for (std::size_t i = 0; i < scan_.points.size(); ++i) {
    if (result_->label[i] < Label::kFoliage) continue;
    ++classified_count;
    match_count += long_range_result.label[i] == result_->label[i] ? 1 : 0;
  }
  EXPECT_GT(match_count / classified_count, 0.98);
}

TEST_F(LearnedScenes, IntensityDoesNotAffectResult) {
  process_scene(sim::demo_scene(), sim::vlp16());
  CloudView cloud = scan_.view();
  cloud.intensity = {};
  Pipeline pipeline(make_config_without_terrain());
  EXPECT_TRUE(have_equal_bytes(pipeline.process({cloud}), *result_));
}

/// Also prints the results that the documentation quotes.
TEST_F(LearnedScenes, DetectsObjectsOccludedByTallGrass) {
  constexpr int kSceneCount = 20;
  struct ObjectCounts {
    int return_count = 0;
    int obstacle_count = 0;
  };
  std::vector<int> obstacle_point_counts;
  double traversable_fraction = 0;
  for (int i = 0; i < kSceneCount; ++i) {
    process_scene(sim::make_occluded_objects_scene(kFirstUntrainedSeed + i));
    std::map<sim::ObjectId, ObjectCounts> objects;
    for (std::size_t point = 0; point < scan_.points.size(); ++point) {
      if (!sim::is_solid(scan_.points[point].class_id)) continue;
      ObjectCounts& counts = objects[scan_.points[point].object_id];
      ++counts.return_count;
      counts.obstacle_count += is_obstacle(result_->label[point]) ? 1 : 0;
    }
    for (const auto& [id, counts] : objects) {
      if (counts.return_count >= 10) obstacle_point_counts.push_back(counts.obstacle_count);
    }
    traversable_fraction += compute_class_fraction(sim::ClassId::kVegetation, is_foliage_or_ground) / kSceneCount;
  }
  const auto compute_detection_rate = [&](int min_point_count) {
    const auto detected_count =
        std::ranges::count_if(obstacle_point_counts, [&](int count) { return count >= min_point_count; });
    return static_cast<double>(detected_count) / static_cast<double>(obstacle_point_counts.size());
  };
  std::println(
      "{} objects: {:.4f} with an obstacle point, {:.4f} with three; fraction of grass that is traversable: {:.4f}",
      obstacle_point_counts.size(), compute_detection_rate(1), compute_detection_rate(3), traversable_fraction);
  EXPECT_GE(compute_detection_rate(1), 0.98);
  EXPECT_GE(traversable_fraction, 0.9);
}

}  // namespace
}  // namespace tussock::test
