#include "visualization.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "io/file.h"
#include "io/image.h"

namespace drive {
namespace {

namespace sim = tussock::sim;
using Color = std::array<std::uint8_t, 3>;

constexpr Color kFreeColor{240, 236, 224};
constexpr Color kFoliageColor{150, 200, 120};
constexpr Color kSolidColor{200, 40, 40};
constexpr Color kOtherLethalColor{70, 50, 40};
constexpr Color kUnknownColor{160, 160, 165};
constexpr Color kMovingColor{220, 40, 200};
constexpr Color kPossiblyMovingColor{245, 175, 235};
constexpr Color kPersonTrajectoryColor{245, 140, 20};
constexpr Color kTrajectoryColor{20, 90, 220};

Color get_ground_truth_color(const sim::ObstacleCourse& course, sim::Vec2 position) {
  const sim::RobotBody body;
  const sim::Ray vertical_ray{course.scene.ground.compute_point(position), sim::make_z_offset(1)};
  Color color = course.ditch.compute_signed_distance_m(position) < 0 ? kOtherLethalColor : kFreeColor;
  for (const sim::Part& part : course.scene.parts) {
    const sim::RayInterval interval = intersect(part.shape, vertical_ray);
    if (interval.empty() || interval.exit_m < body.clearance_m || interval.enter_m > body.height_m) continue;
    if (is_solid(part.class_id)) return part.class_id == sim::ClassId::kPerson ? kMovingColor : kSolidColor;
    color = kFoliageColor;
  }
  return color;
}

Color get_map_color(const tussock::Map& map, sim::Vec2 position) {
  const auto cell = map.index_at(position.x, position.y);
  if (!cell || map.cost[*cell] == tussock::kUnknownCost) return kUnknownColor;
  if (map.moving[*cell] == tussock::kObservedMovingObject) return kMovingColor;
  if (map.moving[*cell] == tussock::kPossibleMovingObject) return kPossiblyMovingColor;
  if (tussock::is_free(map.cost[*cell])) return map.foliage_height_cm[*cell] > 0 ? kFoliageColor : kFreeColor;
  return map.solid[*cell] >= tussock::kLethalSolid ? kSolidColor : kOtherLethalColor;
}

}  // namespace

void write_visualization(const std::filesystem::path& path, const DriveResult& result) {
  constexpr double kPixelSizeM = 0.04;
  constexpr sim::Vec2 kMarginM{0.4, 0.4};
  constexpr sim::Vec2 kMinCorner = sim::ObstacleCourse::kMinCorner - kMarginM;
  constexpr sim::Vec2 kMaxCorner = sim::ObstacleCourse::kMaxCorner + kMarginM;
  constexpr int kWidth = static_cast<int>((kMaxCorner.x - kMinCorner.x) / kPixelSizeM);
  constexpr int kPanelHeight = static_cast<int>((kMaxCorner.y - kMinCorner.y) / kPixelSizeM);

  tussock::io::Image image{kWidth, 2 * kPanelHeight, tussock::PixelFormat::kRgb, {}};
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      const sim::Vec2 position{kMinCorner.x + (column + 0.5) * kPixelSizeM,
                               kMaxCorner.y - (row % kPanelHeight + 0.5) * kPixelSizeM};
      const auto is_near = [position](sim::Vec2 visited) { return length(position - visited) < 2 * kPixelSizeM; };
      Color color =
          row < kPanelHeight ? get_ground_truth_color(result.course, position) : get_map_color(result.map, position);
      if (row < kPanelHeight && std::ranges::any_of(result.person_trajectory, is_near)) color = kPersonTrajectoryColor;
      if (std::ranges::any_of(result.trajectory, is_near)) color = kTrajectoryColor;
      image.pixels.append_range(color);
    }
  }
  tussock::io::write_file(path, tussock::io::encode_png(image.view()));
}

}  // namespace drive
