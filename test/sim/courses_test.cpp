#include "sim/courses.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <variant>
#include <vector>

#include "sim/objects.h"
#include "sim/scan.h"

namespace tussock::sim {
namespace {

ObstacleCourse make_empty_course() {
  ObstacleCourse course;
  course.ditch = {10, 1, 0.5, 2, 3};
  return course;
}

TEST(SimCourse, DetectsThinnestPostFromEveryDirection) {
  ObstacleCourse course = make_empty_course();
  add_pole(course.scene, {}, 0.02, 0.6);
  for (int angle_deg = 0; angle_deg < 360; angle_deg += 7) {
    EXPECT_EQ(course.check_collision(0.53 * make_unit_vector(angle_deg)), Collision::kNone);
    EXPECT_EQ(course.check_collision(0.515 * make_unit_vector(angle_deg)), Collision::kSolid);
    EXPECT_EQ(course.check_collision(angle_deg / 720.0 * make_unit_vector(angle_deg)), Collision::kSolid);
  }
  EXPECT_EQ(course.check_segment_collision({-2, 0.5}, {2, 0.5}), Collision::kSolid);
}

TEST(SimCourse, ContactNamesFirstObjectOnSegment) {
  ObstacleCourse course = make_empty_course();
  add_pole(course.scene, {4, 0}, 0.1);
  const ObjectId trunk_id = add_trunk(course.scene, {2, 0}, 0.2);
  const Contact contact = course.find_segment_contact({}, {5, 0});
  EXPECT_EQ(contact.class_id, ClassId::kTrunk);
  EXPECT_EQ(contact.object_id, trunk_id);
  EXPECT_NEAR(contact.position.x, 1.3, 0.05);
}

TEST(SimCourse, CollidesOnlyWithSolidsBetweenClearanceAndHeight) {
  ObstacleCourse course = make_empty_course();
  add_pole(course.scene, {}, 0.1, 0.14);
  add_limb(course.scene, {0, -1}, {0, 1}, 1.7);
  add_tall_grass(course.scene, {});
  EXPECT_EQ(course.check_collision({}), Collision::kNone);
  EXPECT_EQ(course.check_collision({}, {0.5, 0.13, 1.6}), Collision::kSolid);
  EXPECT_EQ(course.check_collision({}, {0.5, 0.15, 1.7}), Collision::kSolid);
}

TEST(SimCourse, CollidesWhenBodyOverlapsDitchEdge) {
  const ObstacleCourse course = make_empty_course();
  EXPECT_EQ(course.check_collision({8.99, -3}), Collision::kNone);
  EXPECT_EQ(course.check_collision({9.01, -3}), Collision::kDitch);
  EXPECT_EQ(course.check_segment_collision({8, 2.99}, {12, 2.99}), Collision::kNone);
  EXPECT_EQ(course.check_segment_collision({8, 3.01}, {12, 3.01}), Collision::kDitch);
}

TEST(SimCourse, WaypointsAreCollisionFreeButDirectPathRarelyIs) {
  int direct_path_count = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const ObstacleCourse course = make_random_course(seed);
    for (std::size_t i = 1; i < course.waypoints.size(); ++i) {
      EXPECT_EQ(course.check_segment_collision(course.waypoints[i - 1], course.waypoints[i]), Collision::kNone) << seed;
    }
    direct_path_count += course.check_segment_collision(course.start, course.goal) == Collision::kNone ? 1 : 0;
  }
  EXPECT_LT(direct_path_count, 15);
}

TEST(SimCourse, GrassBeltHasNoGapAsWideAsBodyRadius) {
  for (int seed = 0; seed < 100; ++seed) {
    const ObstacleCourse course = make_random_course(seed);
    // Flood fill from the grass ellipsoid nearest to one wall, across gaps too narrow for the body, to the other wall.
    std::vector<Ellipsoid> unvisited;
    for (const Part& part : course.scene.parts) {
      if (part.leaves.height_m > part.leaves.width_m) unvisited.push_back(std::get<Ellipsoid>(part.shape));
    }
    std::vector<Ellipsoid> frontier{std::ranges::min(unvisited, {}, [](const Ellipsoid& e) { return e.center.y; })};
    EXPECT_LT(frontier[0].center.y, ObstacleCourse::kMinCorner.y + 0.5);
    double max_y_m = frontier[0].center.y;
    while (!frontier.empty()) {
      const Ellipsoid current = frontier.back();
      frontier.pop_back();
      max_y_m = std::max(max_y_m, current.center.y);
      const auto first_neighbor = std::partition(unvisited.begin(), unvisited.end(), [&](const Ellipsoid& other) {
        return length(xy(other.center - current.center)) - other.radii_m.x - current.radii_m.x > RobotBody{}.radius_m;
      });
      frontier.insert(frontier.end(), first_neighbor, unvisited.end());
      unvisited.erase(first_neighbor, unvisited.end());
    }
    EXPECT_GT(max_y_m, ObstacleCourse::kMaxCorner.y - 0.5) << seed;
  }
}

TEST(SimCourse, ReturnsInDitchLieOnGround) {
  ObstacleCourse course = make_random_course(1);
  course.scene.parts.clear();
  course.scene.ground.turf_height_m = 0;
  Lidar lidar = make_uniform_lidar(64, -5, -45, 90);
  lidar.range_noise_m = 0;
  const Pose pose = pose_above(course.scene.ground, {course.ditch.x_m - 2, course.ditch.causeway_y_m + 4});
  int ditch_return_count = 0;
  for (const Point& point : scan(course.scene, lidar, pose).points) {
    const Vec3 position = pose.position_m + Vec3{point.x, point.y, point.z};
    EXPECT_NEAR(position.z, course.scene.ground.compute_height_m(xy(position)), 0.005);
    ditch_return_count += course.ditch.compute_signed_distance_m(xy(position)) < 0 ? 1 : 0;
  }
  EXPECT_GT(ditch_return_count, 100);
}

}  // namespace
}  // namespace tussock::sim
