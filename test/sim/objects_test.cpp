#include "sim/objects.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "sim/random.h"
#include "sim/ray_caster.h"
#include "sim/scan.h"

namespace tussock::sim {
namespace {

/// Returns the noiseless returns from one object, in the world frame, for a lidar at the default pose.
std::vector<Vec3> scan_object(const Scene& scene, ObjectId object_id, ClassId class_id) {
  Lidar lidar = hdl64();
  lidar.sector_deg = 60;
  lidar.range_noise_m = 0;
  std::vector<Vec3> returns;
  for (const Point& point : scan(scene, lidar).points) {
    if (point.object_id != object_id) continue;
    EXPECT_EQ(point.class_id, class_id);
    returns.push_back(Pose{}.position_m + Vec3{point.x, point.y, point.z});
  }
  EXPECT_GT(returns.size(), 20U);
  return returns;
}

TEST(SimObjects, ExactShapesHaveSpecifiedDimensions) {
  Scene scene;
  const ObjectId wall = add_wall(scene, {12, -5}, {12, 5}, 1.2);
  const ObjectId trunk = add_trunk(scene, {6, 1}, 0.3);
  const ObjectId pole = add_pole(scene, {5, -1}, 0.05);
  const ObjectId cone = add_cone(scene, {5, 0}, 0.16, 0.7);
  for (const Vec3 position : scan_object(scene, wall, ClassId::kBuilding)) {
    EXPECT_NEAR(std::max(11.9 - position.x, position.z - 1.2), 0, 1e-5);
  }
  for (const Vec3 position : scan_object(scene, trunk, ClassId::kTrunk))
    EXPECT_NEAR(length(xy(position) - Vec2{6, 1}), 0.3, 1e-5);
  for (const Vec3 position : scan_object(scene, pole, ClassId::kPole))
    EXPECT_NEAR(length(xy(position) - Vec2{5, -1}), 0.05, 1e-5);
  for (const Vec3 position : scan_object(scene, cone, ClassId::kOtherObject)) {
    EXPECT_NEAR(std::max(length(xy(position) - Vec2{5, 0}) - (0.16 - 0.2 * position.z), position.z - 0.7), 0, 1e-5);
  }
}

TEST(SimObjects, MeanPenetrationDepthEqualsMeanFreePath) {
  Scene scene;
  const ObjectId hedge = scene.add(ClassId::kVegetation, {{Box{{13, 0, 1.5}, {5, 20, 20}}, Leaves{4}}});
  double mean_depth_m = 0;
  const std::vector<Vec3> returns = scan_object(scene, hedge, ClassId::kVegetation);
  for (const Vec3 position : returns) mean_depth_m += (position.x - 8) / static_cast<double>(returns.size());
  EXPECT_NEAR(mean_depth_m, 1 / 4.0, 0.04);
}

TEST(SimObjects, PersonInBushIsPartlyOccludedAndKeepsClass) {
  Scene scene;
  const ObjectId person = add_person(scene, {7, 0});
  const auto unoccluded_count = static_cast<double>(scan_object(scene, person, ClassId::kPerson).size());
  add_bush(scene, {7, 0}, 1, 2.2, 2);
  const auto occluded_count = static_cast<double>(scan_object(scene, person, ClassId::kPerson).size());
  EXPECT_GT(occluded_count, 0.1 * unoccluded_count);
  EXPECT_LT(occluded_count, 0.7 * unoccluded_count);
}

TEST(SimObjects, RayCasterMatchesBruteForce) {
  RandomGenerator rng(3);
  const auto draw_position = [&rng] { return Vec3{rng.uniform(-9, 9), rng.uniform(-9, 9), rng.uniform(0, 5)}; };
  Scene scene;
  for (int i = 0; i < 25; ++i) {
    scene.add(ClassId::kPole, {{Frustum{draw_position(), draw_position(), 0.1, 0.02}},
                               {Box{draw_position(), {1, 0.1, 0.3}, make_unit_vector(17.0 * i)}},
                               {Ellipsoid{draw_position(), {0.2, 0.9, 0.4}, make_unit_vector(23.0 * i)}}});
  }
  const RayCaster caster(scene, make_z_offset(2), 50);
  int hit_count = 0;
  for (int i = 0; i < 4000; ++i) {
    const Vec3 direction = draw_position() - make_z_offset(2);
    const Ray ray{make_z_offset(2), (1 / length(direction)) * direction};
    double nearest_m = scene.ground.intersect(ray, 50);
    for (const Part& part : scene.parts) {
      const RayInterval interval = intersect(part.shape, ray);
      if (!interval.empty() && interval.enter_m > 0) nearest_m = std::min(nearest_m, interval.enter_m);
    }
    const Hit hit = caster.cast_ray(ray.direction);
    ASSERT_EQ(hit.range_m, nearest_m);
    hit_count += is_solid(hit.class_id) ? 1 : 0;
  }
  EXPECT_GT(hit_count, 500);
}

}  // namespace
}  // namespace tussock::sim
