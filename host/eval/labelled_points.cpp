#include "eval/labelled_points.h"

#include <cmath>
#include <map>
#include <utility>

#include "eval/map_metrics.h"
#include "eval/truth_class.h"

namespace tussock::eval {
namespace {

/// The mean z of ground points on a 1 m grid.
class LabelledGround {
 public:
  void add_point(const Eigen::Vector3d& point) { z_by_cell_[get_cell(point)].add_sample(point.z()); }

  /// Call this only after the last `add_point`, because it caches the ground's z.
  double compute_height_m(const Eigen::Vector3d& point) {
    const auto [entry, is_new] = nearest_z_by_cell_.try_emplace(get_cell(point));
    if (is_new) entry->second = find_nearest_z(entry->first);
    return point.z() - entry->second;
  }

 private:
  using Cell = std::pair<long, long>;

  static Cell get_cell(const Eigen::Vector3d& point) { return {std::lround(point.x()), std::lround(point.y())}; }

  /// Returns the mean z in the smallest square around `cell` that has ground points.
  double find_nearest_z(Cell cell) const {
    constexpr int kMaxRadiusM = 4;
    for (int radius = 0; radius <= kMaxRadiusM; ++radius) {
      Mean z;
      for (int x = -radius; x <= radius; ++x) {
        for (int y = -radius; y <= radius; ++y) {
          const auto entry = z_by_cell_.find({cell.first + x, cell.second + y});
          if (entry != z_by_cell_.end()) z += entry->second;
        }
      }
      if (const Rate mean_z = z.compute()) return *mean_z;
    }
    return NAN;
  }

  std::map<Cell, Mean> z_by_cell_;
  std::map<Cell, double> nearest_z_by_cell_;
};

}  // namespace

std::vector<LabelledPoint> make_labelled_points(const io::Scan& scan, std::span<const std::uint16_t> file_ids,
                                                const Eigen::Isometry3d& T_map_cloud,
                                                const Eigen::Isometry3d& T_level_cloud, const LabelMap* label_map) {
  constexpr double kMaxDistanceM = 1e4;
  const std::vector<std::uint16_t> ids =
      label_map != nullptr ? label_map->convert_ids(file_ids) : std::vector(std::from_range, file_ids);
  std::vector<LabelledPoint> points;
  std::vector<Eigen::Vector3d> level_points;
  LabelledGround ground;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Eigen::Vector3d point = Eigen::Vector3f::Map(scan.point(i)).cast<double>();
    if (const double distance_m = point.norm(); !(distance_m > 0 && distance_m < kMaxDistanceM)) continue;
    const Eigen::Vector3d& level_point = level_points.emplace_back(T_level_cloud * point);
    points.push_back({(T_map_cloud * point).head<2>(), level_point.head<2>().norm(), 0, ids[i], file_ids[i]});
    if (get_truth_class(ids[i]) == TruthClass::kGround) ground.add_point(level_point);
  }
  for (std::size_t i = 0; i < points.size(); ++i) points[i].height_m = ground.compute_height_m(level_points[i]);
  return points;
}

}  // namespace tussock::eval
