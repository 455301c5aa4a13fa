#include "sim/pedestrian.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

namespace tussock::sim {
namespace {

constexpr int kPedestrianCourseCount = 10;
constexpr double kPedestrianStepS = 0.1;
constexpr double kMinCenterDistanceM = RobotBody{}.radius_m + Pedestrian::kMinGapM + Pedestrian::kBody.radius_m;

struct PedestrianStep {
  Vec2 robot;
  Vec2 from;
  Vec2 to;
};

/// Moves a robot along the course's waypoints at 0.8 m/s, and returns the steps that the person makes meanwhile.
std::vector<PedestrianStep> record_pedestrian_steps(const ObstacleCourse& course, int seed) {
  Pedestrian person(course, RandomGenerator(seed));
  std::vector<PedestrianStep> steps;
  for (std::size_t i = 1; i < course.waypoints.size(); ++i) {
    const Vec2 segment = course.waypoints[i] - course.waypoints[i - 1];
    const int step_count = static_cast<int>(length(segment) / (0.8 * kPedestrianStepS));
    for (int step = 0; step < step_count; ++step) {
      const Vec2 robot = course.waypoints[i - 1] + (1.0 * step / step_count) * segment;
      const Vec2 from = person.position();
      person.walk(kPedestrianStepS, robot);
      steps.push_back({robot, from, person.position()});
    }
  }
  return steps;
}

TEST(SimPedestrian, WalksAtNominalSpeedClearOfObstaclesAndRobot) {
  for (int seed = 0; seed < kPedestrianCourseCount; ++seed) {
    const ObstacleCourse course = make_random_course(seed);
    const std::vector<PedestrianStep> steps = record_pedestrian_steps(course, seed);
    double path_length_m = 0;
    for (const auto& [robot, from, to] : steps) {
      ASSERT_EQ(course.check_collision(to, Pedestrian::kBody), Collision::kNone) << seed;
      ASSERT_TRUE(length(to - robot) >= kMinCenterDistanceM || length(to - robot) >= length(from - robot)) << seed;
      ASSERT_LT(length(to - from), 1.001 * Pedestrian::kSpeedMPerS * kPedestrianStepS) << seed;
      path_length_m += length(to - from);
    }
    EXPECT_GT(path_length_m, 0.8 * Pedestrian::kSpeedMPerS * kPedestrianStepS * static_cast<double>(steps.size()))
        << seed;
  }
}

TEST(SimPedestrian, CrossesInFrontOfRobotAndFollowsIt) {
  int crossing_count = 0;
  int following_step_count = 0;
  for (int seed = 0; seed < kPedestrianCourseCount; ++seed) {
    for (const auto& [robot, from, to] : record_pedestrian_steps(make_random_course(seed), seed)) {
      const bool is_ahead = to.x > robot.x;
      crossing_count += is_ahead && length(to - robot) < 6 && (from.y < robot.y) != (to.y < robot.y) ? 1 : 0;
      following_step_count += !is_ahead && length(from - robot) - length(to - robot) > 0.0999 ? 1 : 0;
    }
  }
  EXPECT_GT(crossing_count, 2 * kPedestrianCourseCount);
  EXPECT_GT(following_step_count, 20 * kPedestrianCourseCount);
}

TEST(SimPedestrian, IsSolidObstacleInScene) {
  const ObstacleCourse course = make_random_course(1);
  const Pedestrian person(course, RandomGenerator(1));
  ObstacleCourse populated;
  populated.scene.ground = course.scene.ground;
  populated.ditch.x_m = 100;
  person.add_to_scene(populated.scene);
  EXPECT_EQ(populated.find_segment_contact(course.start, person.position()).class_id, ClassId::kPerson);
}

}  // namespace
}  // namespace tussock::sim
