#include "sim/courses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "sim/objects.h"
#include "sim/random.h"

namespace tussock::sim {
namespace {

constexpr double kHalfWidthM = ObstacleCourse::kMaxCorner.y;
constexpr double kPathHalfWidthM = 0.9;  // Minimum distance between a solid object and the waypoints' polyline.

double compute_segment_distance_m(Vec2 position, Vec2 from, Vec2 to) {
  const Vec2 segment = to - from;
  const Vec2 offset = position - from;
  const double fraction =
      (offset.x * segment.x + offset.y * segment.y) / (segment.x * segment.x + segment.y * segment.y);
  return length(offset - std::clamp(fraction, 0.0, 1.0) * segment);
}

/// Generates the ground and the waypoints, and then adds objects that keep clear of the waypoints' polyline.
class CourseBuilder {
 public:
  CourseBuilder(std::uint64_t seed, GrassDensity density)
      : rng_(RandomGenerator(seed, 3, 3).next_bits()), is_dense_(density == GrassDensity::kDense) {
    Ground& ground = course_.scene.ground;
    ground.seed = seed;
    ground.hill_amplitude_m = rng_.uniform(0, 0.6);
    ground.bump_amplitude_m = rng_.uniform(0, 0.06);
    ground.turf_height_m = rng_.uniform(0, 0.04);
  }

  ObstacleCourse build_course() {
    std::array hazards{&CourseBuilder::lay_out_grass_belt, &CourseBuilder::lay_out_ditch,
                       &CourseBuilder::lay_out_trees};
    for (std::size_t i = hazards.size(); i > 1; --i) std::swap(hazards[i - 1], hazards[rng_.next_bits() % i]);
    course_.waypoints = {course_.start};
    double x_m = 3;
    for (const auto lay_out : hazards) x_m = (this->*lay_out)(x_m);
    course_.goal = {22, rng_.uniform(-4, 4)};
    course_.waypoints.push_back(course_.goal);

    add_walls();
    add_grass_belt();
    add_occluded_objects();
    add_tree_row();
    return course_;
  }

 private:
  static constexpr double kPatchSpacingM = 2.4;  // Grass patches at this spacing leave no gaps.
  static constexpr double kBeltDepthM = 2 * kPatchSpacingM;

  // Each lay_out_* function takes the x at which its hazard starts, and returns the minimum x of the next hazard.

  double lay_out_grass_belt(double x_m) {
    belt_x_m_ = x_m + 0.5;
    double y_m = rng_.uniform(-3, 3);
    for (const double fraction : {0.0, 0.5, 1.0}) {
      course_.waypoints.push_back({belt_x_m_ + fraction * kBeltDepthM, y_m});
      y_m += rng_.uniform(-1, 1);
    }
    return belt_x_m_ + kBeltDepthM + 1.5;
  }

  double lay_out_ditch(double x_m) {
    const Ditch ditch{x_m + 2, rng_.uniform(0.8, 1.6), rng_.uniform(0.4, 1), rng_.uniform(-4, 4),
                      rng_.uniform(2.4, 3.2)};
    course_.ditch = ditch;
    course_.scene.ground.height_variation_m = [ditch](Vec2 position) {
      constexpr double kBankWidthM = 0.2;
      return ditch.depth_m * std::clamp(ditch.compute_signed_distance_m(position) / kBankWidthM, -1.0, 0.0);
    };
    // The ground continues behind the ditch, so a long marching step still ends below it and finds the intersection.
    course_.scene.ground.height_variation_max_slope = 0;
    for (const double offset_m : {-1.7, 1.7}) course_.waypoints.push_back({ditch.x_m + offset_m, ditch.causeway_y_m});
    return x_m + 5;
  }

  double lay_out_trees(double x_m) {
    tree_gap_ = {x_m + 2, rng_.uniform(-4, 4)};
    for (const double offset_m : {-1.5, 1.5}) course_.waypoints.push_back(tree_gap_ + Vec2{offset_m, 0});
    return x_m + 4.5;
  }

  void add_walls() {
    const Vec2 min_corner = ObstacleCourse::kMinCorner;
    const Vec2 max_corner = ObstacleCourse::kMaxCorner;
    const std::array corners{min_corner, Vec2{max_corner.x, min_corner.y}, max_corner, Vec2{min_corner.x, max_corner.y},
                             min_corner};
    for (std::size_t i = 1; i < corners.size(); ++i) add_wall(course_.scene, corners[i - 1], corners[i], 2.5);
  }

  void add_grass_belt() {
    for (int row = 0; row < 2; ++row) {
      for (int patch = 0; patch < 5 + row; ++patch) {
        const Vec2 position{belt_x_m_ + (row + 0.5) * kPatchSpacingM, (patch - 2 - 0.5 * row) * kPatchSpacingM};
        const std::array size{rng_.uniform(0.4, is_dense_ ? 1.3 : 0.9), rng_.squared_uniform(0.7, is_dense_ ? 6 : 3)};
        add_tall_grass(course_.scene, position, 2, size[0], size[1]);
      }
    }
  }

  void add_occluded_objects() {
    for (int i = 0; i < 4; ++i) {
      const std::array rock{rng_.uniform(0.25, 0.6), rng_.uniform(0.35, 0.7)};
      // The ellipsoids of a rock extend to 1.2 times its radius.
      add_rock(course_.scene, draw_belt_position(1.2 * rock[0]), rock[0], rock[1]);
      const std::array post{rng_.squared_uniform(is_dense_ ? 0.02 : 0.04, 0.12), rng_.uniform(0.6, 1.3)};
      add_pole(course_.scene, draw_belt_position(post[0]), post[0], post[1]);
    }
  }

  Vec2 draw_belt_position(double radius_m) {
    while (true) {
      const Vec2 position{belt_x_m_ + rng_.uniform(0.5, kBeltDepthM - 0.5), rng_.uniform(-kHalfWidthM, kHalfWidthM)};
      const auto is_too_close = [&](Vec2 from, Vec2 to) {
        return compute_segment_distance_m(position, from, to) < radius_m + kPathHalfWidthM;
      };
      if (std::ranges::adjacent_find(course_.waypoints, is_too_close) == course_.waypoints.end()) return position;
    }
  }

  /// Adds a row of trees from wall to wall, with a branch over every gap.
  void add_tree_row() {
    constexpr double kSpacingM = 3.4;
    for (int tree = -3; tree < 3; ++tree) {
      const Vec2 position = tree_gap_ + Vec2{0, (tree + 0.5) * kSpacingM};
      if (std::abs(position.y) > kHalfWidthM + kSpacingM) continue;
      const std::array size{rng_.uniform(0.12, 0.3), rng_.uniform(7, 10), rng_.uniform(2, 2.5)};
      add_tree(course_.scene, position, size[0], size[1]);
      add_limb(course_.scene, position, position + Vec2{0, kSpacingM}, size[2]);
    }
  }

  RandomGenerator rng_;
  bool is_dense_;
  ObstacleCourse course_;
  double belt_x_m_ = 0;
  Vec2 tree_gap_;  ///< The position at which the path passes between two trees.
};

/// Tests `shape` against a grid of vertical lines through `body`. The grid is finer than the thinnest post.
bool intersects_body(const Shape& shape, Vec3 base, const RobotBody& body) {
  constexpr double kProbeSpacingM = 0.02;
  const Box box = compute_bounding_box(shape);
  const Vec2 local = rotate_2d(xy(base - box.center), {box.heading.x, -box.heading.y});
  if (std::abs(local.x) > box.half_size_m.x + body.radius_m) return false;
  if (std::abs(local.y) > box.half_size_m.y + body.radius_m) return false;

  const int max_index = static_cast<int>(body.radius_m / kProbeSpacingM) + 1;
  for (int i = -max_index; i <= max_index; ++i) {
    for (int j = -max_index; j <= max_index; ++j) {
      const Vec2 grid_point = kProbeSpacingM * Vec2{1.0 * i, 1.0 * j};
      // Grid points outside the body are projected onto its boundary.
      const Vec2 offset = (body.radius_m / std::max(length(grid_point), body.radius_m)) * grid_point;
      const RayInterval interval = intersect(shape, {base + Vec3{offset.x, offset.y, 0}, make_z_offset(1)});
      if (std::max(interval.enter_m, body.clearance_m) < std::min(interval.exit_m, body.height_m)) return true;
    }
  }
  return false;
}

}  // namespace

double Ditch::compute_signed_distance_m(Vec2 position) const {
  const Vec2 outside{std::abs(position.x - x_m) - width_m / 2,
                     causeway_width_m / 2 - std::abs(position.y - causeway_y_m)};
  return outside.x > 0 && outside.y > 0 ? length(outside) : std::max(outside.x, outside.y);
}

Contact ObstacleCourse::find_contact(Vec2 position, const RobotBody& body) const {
  if (ditch.compute_signed_distance_m(position) < body.radius_m) return {Collision::kDitch, position};
  const Vec3 base = scene.ground.compute_point(position);
  const auto is_colliding = [&](const Part& part) {
    return is_solid(part.class_id) && intersects_body(part.shape, base, body);
  };
  const auto part = std::ranges::find_if(scene.parts, is_colliding);
  return part == scene.parts.end() ? Contact{} : Contact{Collision::kSolid, position, part->class_id, part->object_id};
}

Contact ObstacleCourse::find_segment_contact(Vec2 from, Vec2 to, const RobotBody& body) const {
  constexpr double kMaxStepM = 0.05;
  const int step_count = static_cast<int>(length(to - from) / kMaxStepM) + 1;
  for (int step = 0; step <= step_count; ++step) {
    const Contact contact = find_contact(from + (1.0 * step / step_count) * (to - from), body);
    if (contact.collision != Collision::kNone) return contact;
  }
  return {};
}

ObstacleCourse make_random_course(std::uint64_t seed, GrassDensity density) {
  return CourseBuilder(seed, density).build_course();
}

}  // namespace tussock::sim
