#include "collision_report.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <format>
#include <limits>
#include <map>
#include <optional>
#include <utility>

namespace drive {
namespace {

namespace sim = tussock::sim;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The part of an obstacle that is within 2 m of a contact, along x and y.
struct Footprint {
  sim::Vec2 min_corner{kInfinity, kInfinity};
  sim::Vec2 max_corner{-kInfinity, -kInfinity};
  double height_m = -kInfinity;  ///< Negative for the ditch.
  /// One covered position per map cell, by cell index. Only the cells near the robot's body are included.
  std::map<std::size_t, sim::Vec2> cell_positions;

  sim::Vec2 get_center() const { return 0.5 * (min_corner + max_corner); }
};

const char* get_obstacle_name(const sim::Contact& contact) {
  switch (contact.class_id) {
    case sim::ClassId::kNoReturn:
      return "ditch";
    case sim::ClassId::kBuilding:
      return "wall";
    case sim::ClassId::kOtherObject:
      return "rock";
    case sim::ClassId::kPerson:
      return "person";
    case sim::ClassId::kPole:
      return "post";
    case sim::ClassId::kTrunk:
      return "tree";
    default:
      return "object";
  }
}

/// Returns the height above the ground of the highest part at `position` for which `is_selected` holds. Parts that are
/// entirely above the robot are ignored.
template <class Predicate>
std::optional<double> find_top_m(const sim::Scene& scene, sim::Vec2 position, Predicate is_selected) {
  const sim::Ray vertical_ray{scene.ground.compute_point(position), sim::make_z_offset(1)};
  std::optional<double> top_m;
  for (const sim::Part& part : scene.parts) {
    if (!is_selected(part)) continue;
    const sim::RayInterval interval = intersect(part.shape, vertical_ray);
    if (!interval.empty() && interval.exit_m > 0 && interval.enter_m < sim::RobotBody{}.height_m) {
      top_m = std::max(top_m.value_or(0), interval.exit_m);
    }
  }
  return top_m;
}

std::optional<double> find_obstacle_height_m(const sim::ObstacleCourse& course, const sim::Contact& contact,
                                             sim::Vec2 position) {
  if (contact.collision == sim::Collision::kDitch) {
    return course.ditch.compute_signed_distance_m(position) < 0 ? std::optional(-course.ditch.depth_m) : std::nullopt;
  }
  return find_top_m(course.scene, position, [&](const sim::Part& part) {
    return part.object_id == contact.object_id && is_solid(part.class_id);
  });
}

Footprint measure_footprint(const sim::ObstacleCourse& course, const sim::Contact& contact, const tussock::Map& map) {
  constexpr double kSampleSpacingM = 0.01;
  constexpr int kMaxSampleIndex = 200;
  constexpr double kMaxCellDistanceM = 1;
  Footprint footprint;
  for (int i = -kMaxSampleIndex; i <= kMaxSampleIndex; ++i) {
    for (int j = -kMaxSampleIndex; j <= kMaxSampleIndex; ++j) {
      const sim::Vec2 position = contact.position + kSampleSpacingM * sim::Vec2{1.0 * i, 1.0 * j};
      const std::optional<double> height_m = find_obstacle_height_m(course, contact, position);
      if (!height_m) continue;
      footprint.min_corner = {std::min(footprint.min_corner.x, position.x),
                              std::min(footprint.min_corner.y, position.y)};
      footprint.max_corner = {std::max(footprint.max_corner.x, position.x),
                              std::max(footprint.max_corner.y, position.y)};
      footprint.height_m = std::max(footprint.height_m, *height_m);
      const auto cell = map.index_at(position.x, position.y);
      if (cell && length(position - contact.position) < kMaxCellDistanceM) footprint.cell_positions[*cell] = position;
    }
  }
  return footprint;
}

/// Returns the path length through foliage between two points, in mean free paths.
double compute_optical_depth(const sim::Scene& scene, sim::Vec3 from, sim::Vec3 to) {
  const double distance_m = length(to - from);
  double optical_depth = 0;
  for (const sim::Part& part : scene.parts) {
    const sim::RayInterval interval = intersect(part.shape, {from, (1 / distance_m) * (to - from)});
    optical_depth +=
        part.leaves.hits_per_m * std::max(std::min(interval.exit_m, distance_m) - std::max(interval.enter_m, 0.0), 0.0);
  }
  return optical_depth;
}

std::string format_cells(const Footprint& footprint, const tussock::Map& map) {
  std::string text = "  cell x      y  cost  solid  foliage_cm  moving\n";
  for (const auto& [cell, position] : footprint.cell_positions) {
    const auto [row, column] = std::div(static_cast<int>(cell), map.columns);
    text += std::format("  {:6.1f} {:6.1f} {:5} {:6} {:11} {:7}\n", map.origin_x_m + (column + 0.5) * map.cell_size_m,
                        map.origin_y_m + (row + 0.5) * map.cell_size_m, map.cost[cell], map.solid[cell],
                        map.foliage_height_cm[cell], map.moving[cell]);
  }
  return text;
}

std::string format_scans(const sim::Scene& scene, sim::ObjectId object_id, const Footprint& footprint,
                         const ScanHistory& history) {
  const sim::Vec3 top = scene.ground.compute_point(footprint.get_center()) + sim::make_z_offset(footprint.height_m);
  std::string text =
      "  scan  distance_m  optical_depth  unknown  ground  foliage  obstacle  mean_score  max_score  max_solid\n";
  for (const ScanRecord& record : history.records) {
    std::array<int, tussock::kLabelCount> counts{};
    int return_count = 0;
    float score_sum = 0;
    float max_score = 0;
    for (const SolidReturn& solid_return : record.returns) {
      if (solid_return.object_id != object_id) continue;
      ++counts[std::to_underlying(solid_return.label)];
      ++return_count;
      score_sum += solid_return.score;
      max_score = std::max(max_score, solid_return.score);
    }
    std::uint8_t max_solid = 0;
    for (const auto& [final_cell, position] : footprint.cell_positions) {
      if (const auto cell = record.map.index_at(position.x, position.y))
        max_solid = std::max(max_solid, record.solid[*cell]);
    }
    text += std::format("  {:4} {:11.2f} {:14.1f} {:8} {:7} {:8} {:9} {:11.2f} {:10.2f} {:10}\n", record.scan_index,
                        length(xy(top - record.lidar_position_m)),
                        compute_optical_depth(scene, record.lidar_position_m, top), counts[0], counts[1], counts[2],
                        counts[3] + counts[4], score_sum / static_cast<float>(std::max(return_count, 1)), max_score,
                        max_solid);
  }
  return text;
}

}  // namespace

void ScanHistory::add_scan(int scan_index, const sim::Pose& lidar_pose, const sim::Scan& scan,
                           const tussock::Result& result) {
  constexpr std::size_t kMaxRecordCount = 15;
  if (records.size() == kMaxRecordCount) records.pop_front();
  records.push_back(
      {scan_index, lidar_pose.position_m, {}, result.map, {result.map.solid.begin(), result.map.solid.end()}});
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    const sim::Point& point = scan.points[i];
    if (is_solid(point.class_id)) records.back().returns.push_back({point.object_id, result.label[i], result.score[i]});
  }
}

std::string format_collision_report(const sim::ObstacleCourse& course, const sim::Contact& contact,
                                    const tussock::Map& map, const ScanHistory& history) {
  const Footprint footprint = measure_footprint(course, contact, map);
  const sim::Vec2 center = footprint.get_center();
  const sim::Vec2 size_m = footprint.max_corner - footprint.min_corner;
  const auto is_foliage_part = [](const sim::Part& part) { return is_foliage(part.class_id); };
  std::string text = std::format(
      "  {} at ({:.2f}, {:.2f}), {:.2f} x {:.2f} m, {:.2f} m high, in foliage {:.2f} m high; robot at ({:.2f}, "
      "{:.2f})\n",
      get_obstacle_name(contact), center.x, center.y, size_m.x, size_m.y, footprint.height_m,
      find_top_m(course.scene, center, is_foliage_part).value_or(0), contact.position.x, contact.position.y);
  text += format_cells(footprint, map);
  if (contact.collision == sim::Collision::kSolid)
    text += format_scans(course.scene, contact.object_id, footprint, history);
  return text;
}

}  // namespace drive
