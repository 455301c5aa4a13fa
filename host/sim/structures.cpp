#include "sim/structures.h"

#include <utility>
#include <vector>

namespace tussock::sim {
namespace {

Part make_tube(Vec3 from, Vec3 to, double radius_m) { return {Frustum{from, to, radius_m, radius_m}}; }

/// A line on the ground, divided into equal segments no longer than `max_length_m`.
class SegmentedLine {
 public:
  SegmentedLine(const Scene& scene, Vec2 from, Vec2 to, double max_length_m)
      : segment_count(static_cast<int>(length(to - from) / max_length_m) + 1),
        segment_length_m(length(to - from) / segment_count),
        direction((1 / length(to - from)) * (to - from)),
        ground_(scene.ground),
        from_(from) {}

  /// Returns the ground point `segment_index` segments from the start, `lateral_offset_m` to the left of the line.
  Vec3 get_ground_point(double segment_index, double lateral_offset_m = 0) const {
    return ground_.compute_point(from_ + segment_index * segment_length_m * direction +
                                 lateral_offset_m * Vec2{-direction.y, direction.x});
  }

  const int segment_count;
  const double segment_length_m;
  const Vec2 direction;

 private:
  const Ground& ground_;
  Vec2 from_;
};

}  // namespace

ObjectId add_picket_fence(Scene& scene, Vec2 from, Vec2 to, double height_m, double picket_width_m, double gap_m) {
  const SegmentedLine line(scene, from, to, picket_width_m + gap_m);
  std::vector<Part> parts;
  for (const double fraction : {0.25, 0.8}) {
    parts.push_back(make_tube(line.get_ground_point(0, 0.03) + make_z_offset(fraction * height_m),
                              line.get_ground_point(line.segment_count, 0.03) + make_z_offset(fraction * height_m),
                              0.02));
  }
  for (int i = 0; i <= line.segment_count; ++i) {
    parts.push_back({Box{line.get_ground_point(i) + make_z_offset(height_m / 2),
                         {picket_width_m / 2, 0.01, height_m / 2},
                         line.direction}});
  }
  return scene.add(ClassId::kFence, parts);
}

ObjectId add_guard_rail(Scene& scene, Vec2 from, Vec2 to, double height_m) {
  const SegmentedLine line(scene, from, to, 2);
  std::vector<Part> parts;
  for (int i = 0; i < line.segment_count; ++i) {
    parts.push_back(
        make_tube(line.get_ground_point(i, 0.1), line.get_ground_point(i, 0.1) + make_z_offset(height_m), 0.05));
    for (const double below_m : {0.06, 0.22}) {
      parts.push_back(make_tube(line.get_ground_point(i) + make_z_offset(height_m - below_m),
                                line.get_ground_point(i + 1) + make_z_offset(height_m - below_m), 0.08));
    }
  }
  return scene.add(ClassId::kFence, parts);
}

ObjectId add_scaffold(Scene& scene, Vec2 from, Vec2 to, double height_m) {
  constexpr double kTubeRadiusM = 0.03;
  constexpr double kDepthM = 0.8;
  const SegmentedLine line(scene, from, to, 2);
  std::vector<Part> parts;
  for (int i = 0; i < line.segment_count; ++i) {
    for (const double lateral_offset_m : {0.0, kDepthM}) {
      const Vec3 start = line.get_ground_point(i, lateral_offset_m);
      const Vec3 end = line.get_ground_point(i + 1, lateral_offset_m);
      parts.push_back(make_tube(start, start + make_z_offset(height_m), kTubeRadiusM));
      for (int level = 1; level <= height_m; ++level) {
        parts.push_back(make_tube(start + make_z_offset(level), end + make_z_offset(level), kTubeRadiusM));
        if (level % 2 == 1)
          parts.push_back(make_tube(start + make_z_offset(level - 1), end + make_z_offset(level + 1), kTubeRadiusM));
      }
    }
  }
  return scene.add(ClassId::kFence, parts);
}

ObjectId add_bicycle(Scene& scene, Vec2 position, double heading_deg) {
  constexpr double kWheelRadiusM = 0.33;
  const Vec2 forward = make_unit_vector(heading_deg);
  const auto to_world = [&](Vec2 a) {
    return scene.ground.compute_point(position) + Vec3{a.x * forward.x, a.x * forward.y, a.y};
  };
  const Vec2 rear{-0.52, kWheelRadiusM};
  const Vec2 front{0.52, kWheelRadiusM};
  const Vec2 crank{-0.1, 0.3};
  const Vec2 saddle{-0.25, 0.95};
  const Vec2 handlebar{0.35, 1};
  std::vector<Part> parts{{Ellipsoid{to_world(saddle), {0.14, 0.08, 0.04}, forward}}};
  for (const auto& [start, end] : {std::pair(rear, saddle),
                                   {rear, crank},
                                   {crank, saddle},
                                   {crank, handlebar},
                                   {saddle, handlebar},
                                   {handlebar, front}}) {
    parts.push_back(make_tube(to_world(start), to_world(end), 0.025));
  }
  for (const Vec2 hub : {rear, front}) {
    for (int angle_deg = 0; angle_deg < 360; angle_deg += 45) {
      parts.push_back(make_tube(to_world(hub + kWheelRadiusM * make_unit_vector(angle_deg)),
                                to_world(hub + kWheelRadiusM * make_unit_vector(angle_deg + 45)), 0.03));
    }
  }
  return scene.add(ClassId::kOtherObject, parts);
}

ObjectId add_hedge(Scene& scene, Vec2 from, Vec2 to, double height_m, double hits_per_m) {
  const SegmentedLine line(scene, from, to, 1.5);
  std::vector<Part> parts;
  parts.reserve(line.segment_count);
  for (int i = 0; i < line.segment_count; ++i) {
    const Box box{line.get_ground_point(i + 0.5) + make_z_offset(height_m / 2),
                  {line.segment_length_m / 2, 0.4, height_m / 2},
                  line.direction};
    parts.push_back({box, {hits_per_m, 0.04, 0.04}});
  }
  return scene.add(ClassId::kVegetation, parts);
}

}  // namespace tussock::sim
