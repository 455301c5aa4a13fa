#include "reference/ground.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include <Eigen/Geometry>

#include "common/angles.h"

namespace tussock::reference {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

constexpr int kRingCount = 88;
constexpr int kSectorCount = 128;
constexpr double kSectorAngle = 2 * kPi / kSectorCount;

template <class T>
struct PolarGrid {
  std::vector<T> nodes = std::vector<T>(std::size_t{kRingCount} * kSectorCount);
  T& at(int ring, int sector) { return nodes[ring * kSectorCount + (sector + kSectorCount) % kSectorCount]; }
  const T& at(int ring, int sector) const {
    return nodes[ring * kSectorCount + (sector + kSectorCount) % kSectorCount];
  }
};

double get_ring_range_m(int ring) { return 25.0 * ring / (96 - ring); }
double get_ring_spacing_m(int ring) { return get_ring_range_m(ring) - get_ring_range_m(ring - 1); }
double get_sector_width_m(int ring) { return get_ring_range_m(ring) * kSectorAngle; }
int compute_sector_offset(int ring, double width_m) {
  return static_cast<int>(std::min(width_m / get_sector_width_m(ring) + 1, 8.0));
}
Vector2d get_node_position(int ring, int sector) {
  return get_ring_range_m(ring) * Vector2d(std::cos(sector * kSectorAngle), std::sin(sector * kSectorAngle));
}
double compute_ring_coordinate(const Vector3d& p) {
  return std::min(96 / (1 + 25 / p.head<2>().norm()), kRingCount - 1.001);
}
double compute_sector_coordinate(const Vector3d& p) {
  return std::fmod(std::atan2(p.y(), p.x()) / kSectorAngle + kSectorCount, kSectorCount);
}
double interpolate_linear(double from, double to, double weight) { return from + (to - from) * weight; }

struct GroundPlane {
  Vector3d point = Vector3d::Zero();
  Vector2d gradient = Vector2d::Zero();
  double compute_z(const Vector2d& position) const { return point.z() + gradient.dot(position - point.head<2>()); }
  double compute_height_m(const Vector3d& p) const { return p.z() - compute_z(p.head<2>()); }
};

struct GroundSample {
  Vector3d position;
  double outward_slope;
};
using GroundSamples = PolarGrid<std::optional<GroundSample>>;

std::optional<Vector3d> get_pixel_position(const Details& image, int row, int column) {
  if (row < 0 || row >= image.rows || image.at(row, column).kind == Details::PixelKind::kEmpty) return std::nullopt;
  return image.at(row, column).position_m.cast<double>();
}

double compute_outward_slope(const Details& image, int row, int column, const Vector3d& from) {
  const std::optional<Vector3d> overhang = get_pixel_position(image, row - 3, column);
  if (overhang && overhang->norm() < from.norm() - 0.4) return HUGE_VAL;
  std::optional<Vector3d> to;
  for (const int row_offset : {1, 3, 7}) {
    const std::optional<Vector3d> above = get_pixel_position(image, row - row_offset, column);
    if (!above) continue;
    to = above;
    if (std::abs(above->norm() - from.norm()) + std::abs(above->z() - from.z()) > 0.2) break;
  }
  if (!to) return -1.28;
  const double run = to->head<2>().norm() - from.head<2>().norm();
  return run > 0 ? (to->z() - from.z()) / run : HUGE_VAL;
}

GroundSamples find_lowest_samples(const Details& image) {
  int stride = 4;
  while (stride > 1 && image.columns < 3 * kSectorCount * stride) stride /= 2;
  GroundSamples samples;
  for (int row = 0; row < image.rows; ++row) {
    for (int column = row % stride; column < image.columns; column += stride) {
      const std::optional<Vector3d> p = get_pixel_position(image, row, column);
      if (!p) continue;
      auto& cell = samples.at(static_cast<int>(std::lround(compute_ring_coordinate(*p))),
                              static_cast<int>(std::lround(compute_sector_coordinate(*p))));
      if (!cell || p->z() < cell->position.z()) cell = GroundSample{*p, compute_outward_slope(image, row, column, *p)};
    }
  }
  return samples;
}

std::optional<GroundPlane> find_seed_plane(const GroundSamples& samples, const GroundConfig& config) {
  const double max_slope = std::tan(radians(config.max_slope_deg));
  std::vector<Vector3d> near_points;
  for (int ring = 0; ring < 44; ++ring) {
    for (int sector = ring % 4; sector < kSectorCount; sector += 4) {
      const auto& sample = samples.at(ring, sector);
      if (sample && std::abs(sample->outward_slope) < max_slope) near_points.push_back(sample->position);
    }
  }
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the hypotheses must be reproducible.
  std::optional<GroundPlane> best;
  double best_score = 2;
  for (int hypothesis = 0; hypothesis < 400 && !near_points.empty(); ++hypothesis) {
    const std::array<Vector3d, 3> p{near_points[random() % near_points.size()],
                                    near_points[random() % near_points.size()],
                                    near_points[random() % near_points.size()]};
    const Vector3d normal = (p[1] - p[0]).cross(p[2] - p[0]);
    const GroundPlane plane{p[0], -normal.head<2>() / normal.z()};
    const double height_m = -plane.compute_z({0, 0});
    const bool is_plausible = plane.gradient.norm() < max_slope && height_m > 0.1 && height_m < 5;
    if (!is_plausible) continue;
    double score = 0;
    for (const Vector3d& point : near_points) {
      const double range = point.head<2>().norm() / 2;
      const double residual_m = plane.compute_height_m(point);
      const double point_score =
          residual_m < -config.max_depth_m ? -0.25 : std::max(0.0, 1 - std::pow(residual_m / config.max_step_m, 2));
      score += point_score * std::min(range * range, 1 / range);
    }
    score /= 1 + 10 * plane.gradient.squaredNorm();
    if (score > best_score) {
      best_score = score;
      best = plane;
    }
  }
  return best;
}

struct GroundNode {
  GroundPlane plane;
  double distance_to_observed_m = 0;
  double correction_m = 0;
  bool is_occluded = false;
  double roughness_m = 0;
};

GroundNode predict_node(const PolarGrid<GroundNode>& nodes, const GroundPlane& seed, int ring, int sector) {
  const Vector2d position = get_node_position(ring, sector);
  const double width_m = get_sector_width_m(ring);
  GroundNode node{{{position.x(), position.y(), 0}}, HUGE_VAL, 0, nodes.at(ring - 1, sector).is_occluded};
  double weight_sum = 0;
  for (const int side : {-1, 0, 1}) {
    const GroundNode& from = nodes.at(ring - 1, sector + side);
    const double distance_to_observed_m = from.distance_to_observed_m + std::abs(side) * width_m;
    const double weight = std::pow(distance_to_observed_m + 1.5 * width_m, -4);
    node.plane.point.z() += weight * from.plane.compute_z(position);
    node.plane.gradient += weight * from.plane.gradient;
    node.distance_to_observed_m =
        std::min(node.distance_to_observed_m, distance_to_observed_m + get_ring_spacing_m(ring));
    weight_sum += weight;
  }
  node.plane.point.z() /= weight_sum;
  node.plane.gradient /= weight_sum;

  const auto get_height = [&](int side) {
    return seed.compute_height_m(nodes.at(ring - 1, sector + side).plane.point);
  };
  std::array<double, 3> rises{get_height(0) - get_height(-1), 0, get_height(1) - get_height(0)};
  std::ranges::sort(rises);  // The median with 0 is the minmod limiter.
  const Vector2d lateral = Vector2d(-position.y(), position.x()).normalized();
  const double lateral_slope = (node.plane.gradient - seed.gradient).dot(lateral);
  node.plane.gradient += ((lateral_slope + rises[1]) / (1 + width_m) - lateral_slope) * lateral;
  return node;
}

bool is_bump(const GroundSamples& samples, const GroundPlane& predicted, int ring, int sector, const Vector3d& top,
             double max_step_m) {
  const bool is_high = predicted.compute_height_m(top) > 2 * max_step_m;
  const auto has_boundary = [&](int first, int last, int side) {
    for (int other = ring + first; other <= std::min(ring + last, kRingCount - 1); ++other) {
      const auto& sample = samples.at(other, sector + side);
      if (!sample || sample->position.head<2>().norm() > top.head<2>().norm() + 2.5) continue;
      if (predicted.compute_height_m(sample->position) < predicted.compute_height_m(top) / 2) return true;
      if (is_high && sample->outward_slope > 1) return true;
    }
    return false;
  };
  const bool ends_right = has_boundary(0, 3, -compute_sector_offset(ring, 0.6));
  const bool ends_left = has_boundary(0, 3, compute_sector_offset(ring, 0.6));
  return has_boundary(1, 6, 0) || (is_high ? ends_right || ends_left : ends_right && ends_left);
}

void correct_node(GroundNode& node, const GroundSamples& samples, int ring, int sector, const GroundConfig& config) {
  const std::optional<GroundSample>& sample = samples.at(ring, sector);
  if (!sample) return;
  const double max_slope = std::tan(radians(config.max_slope_deg));
  const double max_bend = std::tan(radians(config.max_bend_deg));
  const Vector2d radial = get_node_position(ring, sector).normalized();
  const double slope = node.plane.gradient.dot(radial);
  const double residual_m = node.plane.compute_height_m(sample->position);
  const double radial_offset_m = sample->position.head<2>().norm() - get_ring_range_m(ring);
  const double run_m = std::max(node.distance_to_observed_m + radial_offset_m, get_ring_spacing_m(ring) / 2);

  const bool is_steep = sample->outward_slope > max_slope;
  const double tolerance_m = config.max_step_m + max_bend * run_m;
  const double max_rise_m = node.is_occluded ? tolerance_m : tolerance_m + config.max_step_m / 2;
  const bool is_inlier = residual_m > -tolerance_m && residual_m < (is_steep ? 0.03 : max_rise_m);
  const bool continues_rising =
      !is_steep && !node.is_occluded && sample->outward_slope - slope + max_bend > 0.3 * residual_m / run_m;
  const double last_z = node.plane.compute_z(sample->position.head<2>()) - slope * run_m;
  const double beam_z = sample->position.z() * (1 - run_m / sample->position.head<2>().norm());
  const bool has_line_of_sight = beam_z > last_z - config.max_step_m;
  const bool is_slope_change = (residual_m < 0 ? has_line_of_sight : continues_rising) &&
                               std::abs(slope * run_m + residual_m) < config.max_step_m + max_slope * run_m;
  const bool is_on_bump = residual_m > 0.65 * config.max_step_m &&
                          is_bump(samples, node.plane, ring, sector, sample->position, config.max_step_m);
  if (is_on_bump || (!is_inlier && !is_slope_change)) {
    node.is_occluded = node.is_occluded || (residual_m >= 0 && residual_m < 2);
    return;
  }
  const double slope_change =
      std::clamp(slope + residual_m / (run_m + (is_inlier ? 3 : 1)), -max_slope, max_slope) - slope;
  node.correction_m = residual_m - slope_change * radial_offset_m;
  if (!is_steep && !node.is_occluded) node.roughness_m = std::min(std::abs(node.correction_m), 0.06);
  node.plane.point.z() += node.correction_m;
  node.plane.gradient += slope_change * radial;
  node.distance_to_observed_m = 0;
  node.is_occluded = false;
}

void decay_occluded_slope(GroundNode& node, const GroundPlane& seed, int ring, int sector) {
  if (!node.is_occluded) return;
  const Vector2d radial = get_node_position(ring, sector).normalized();
  node.plane.gradient -= (node.plane.gradient - seed.gradient).dot(radial) * get_ring_spacing_m(ring) /
                         (get_ring_spacing_m(ring) + 1) * radial;
}

PolarGrid<GroundNode> grow_surface(const GroundSamples& samples, const GroundPlane& seed, const GroundConfig& config) {
  PolarGrid<GroundNode> nodes;
  for (int sector = 0; sector < kSectorCount; ++sector)
    nodes.at(0, sector).plane = {{0, 0, seed.compute_z({0, 0})}, seed.gradient};
  for (int ring = 1; ring < kRingCount; ++ring) {
    for (int sector = 0; sector < kSectorCount; ++sector) {
      nodes.at(ring, sector) = predict_node(nodes, seed, ring, sector);
      correct_node(nodes.at(ring, sector), samples, ring, sector, config);
      decay_occluded_slope(nodes.at(ring, sector), seed, ring, sector);
    }
  }
  return nodes;
}

PolarGrid<double> fill_gaps(const PolarGrid<GroundNode>& nodes) {
  PolarGrid<double> z;
  for (int ring = 0; ring < kRingCount; ++ring) {
    for (int sector = 0; sector < kSectorCount; ++sector) {
      const GroundNode& node = nodes.at(ring, sector);
      z.at(ring, sector) = node.plane.point.z();
      int observed_ring = ring + 1;
      while (observed_ring < kRingCount && nodes.at(observed_ring, sector).distance_to_observed_m > 0) ++observed_ring;
      if (observed_ring == kRingCount) continue;
      const double weight = node.distance_to_observed_m /
                            (node.distance_to_observed_m + get_ring_range_m(observed_ring) - get_ring_range_m(ring));
      z.at(ring, sector) += weight * nodes.at(observed_ring, sector).correction_m;
    }
  }
  return z;
}

PolarGrid<double> smooth_surface(const PolarGrid<double>& z, const GroundConfig& config) {
  PolarGrid<double> result = z;
  for (int ring = 1; ring < kRingCount - 1; ++ring) {
    const int ring_offset =
        std::min({static_cast<int>(0.75 / get_ring_spacing_m(ring) + 1), ring, kRingCount - 1 - ring});
    const int sector_offset = compute_sector_offset(ring, 0.75);
    const double weight = (get_ring_range_m(ring) - get_ring_range_m(ring - ring_offset)) /
                          (get_ring_range_m(ring + ring_offset) - get_ring_range_m(ring - ring_offset));
    for (int sector = 0; sector < kSectorCount; ++sector) {
      const double radial_z =
          interpolate_linear(z.at(ring - ring_offset, sector), z.at(ring + ring_offset, sector), weight);
      const double lateral_z =
          interpolate_linear(z.at(ring, sector - sector_offset), z.at(ring, sector + sector_offset), 0.5);
      result.at(ring, sector) += std::clamp(std::max(radial_z, lateral_z) - z.at(ring, sector),
                                            -2.0 * config.max_step_m, 0.5 * config.max_step_m);
    }
  }
  return result;
}

double compute_mean_roughness_m(const PolarGrid<GroundNode>& nodes, const Vector3d& p) {
  const int ring = static_cast<int>(std::lround(compute_ring_coordinate(p)));
  const int sector = static_cast<int>(std::lround(compute_sector_coordinate(p))) % kSectorCount;
  double sum_m = 0.02;
  int node_count = 1;
  for (int other = std::max(ring - 2, 1); other <= std::min(ring + 2, kRingCount - 1); ++other) {
    for (int side = -2; side <= 2; ++side) {
      const GroundNode& node = nodes.at(other, sector + side * ((compute_sector_offset(ring, 0.75) + 1) / 2));
      if (node.distance_to_observed_m > 0) continue;
      sum_m += node.roughness_m;
      ++node_count;
    }
  }
  return sum_m / node_count;
}

double compute_height_above_surface_m(const PolarGrid<double>& z, const Vector3d& p) {
  const int ring = static_cast<int>(compute_ring_coordinate(p));
  const int sector = static_cast<int>(compute_sector_coordinate(p));
  const auto interpolate_on_ring = [&](int index) {
    return interpolate_linear(z.at(index, sector), z.at(index, sector + 1), compute_sector_coordinate(p) - sector);
  };
  return p.z() - interpolate_linear(interpolate_on_ring(ring), interpolate_on_ring(ring + 1),
                                    compute_ring_coordinate(p) - ring);
}

bool is_foot(const Details& image, int row, int column, const Vector3d& rise, double height_m,
             const GroundConfig& config) {
  double radius_m = rise.z() > 0.35 * rise.head<2>().norm() ? 0.25 : 0.03;
  if (height_m > config.foot_height_m) radius_m = std::max(radius_m, 1.1 * height_m);
  for (const int row_offset : {1, 2, 4, 8}) {
    const std::optional<Vector3d> above = get_pixel_position(image, row - row_offset, column);
    if (!above) continue;
    const Vector3d offset = *above - image.at(row, column).position_m.cast<double>();
    if (offset.head<2>().norm() < radius_m && offset.z() > 0.08 &&
        std::max(height_m, 0.0) + offset.z() > config.max_height_m) {
      return true;
    }
  }
  return false;
}

bool is_protruding(const Details& image, int row, int column, const Vector3d& rise) {
  const Details::Pixel& pixel = image.at(row, column);
  const auto has_same_range = [&](int row_offset, int column_offset) {
    return row + row_offset >= 0 &&
           std::abs(image.at(row + row_offset, column + column_offset).range_m - pixel.range_m) < 0.035;
  };
  const bool may_be_solid = (has_same_range(0, -1) && has_same_range(0, 1) && rise.head<2>().norm() > 0.12) ||
                            has_same_range(-1, 0) || rise.z() > 0.08;

  const int side_offset = static_cast<int>(image.columns / (2 * kPi * std::max(pixel.range_m, 2.0F))) + 1;
  const Details::Pixel& left = image.at(row, column - side_offset);
  const Details::Pixel& right = image.at(row, column + side_offset);
  const double above_left_m = pixel.position_m.z() - left.position_m.z();
  const double above_right_m = pixel.position_m.z() - right.position_m.z();
  return may_be_solid && pixel.range_m < 12 && (above_left_m + above_right_m) / 2 > 0.06 &&
         std::min(above_left_m, above_right_m) > 0.03 && std::min(left.range_m, right.range_m) > pixel.range_m + 0.2;
}

bool is_obstacle_base(const Details& image, int row, int column, double height_m, const GroundConfig& config) {
  const std::optional<Vector3d> below = get_pixel_position(image, row + 1, column);
  Vector3d rise = image.at(row, column).position_m.cast<double>() - below.value_or(Vector3d::Zero());
  if (!below) rise.z() = 0;
  return is_foot(image, row, column, rise, height_m, config) ||
         (height_m > config.foot_height_m && is_protruding(image, row, column, rise));
}

}  // namespace

std::optional<GroundResult> segment_ground(const Details& image, const GroundConfig& config) {
  const GroundSamples samples = find_lowest_samples(image);
  const std::optional<GroundPlane> seed = find_seed_plane(samples, config);
  if (!seed) return std::nullopt;
  const PolarGrid<GroundNode> nodes = grow_surface(samples, *seed, config);
  const PolarGrid<double> surface = smooth_surface(fill_gaps(nodes), config);

  GroundResult result;
  for (int row = 0; row < image.rows; ++row) {
    for (int column = 0; column < image.columns; ++column) {
      const std::optional<Vector3d> p = get_pixel_position(image, row, column);
      const double height_m = p ? compute_height_above_surface_m(surface, *p) : 0;
      const bool is_ground = p && height_m < config.max_height_m && height_m > -config.max_depth_m &&
                             height_m < config.smooth_height_m + 7 * compute_mean_roughness_m(nodes, *p) &&
                             !is_obstacle_base(image, row, column, height_m, config);
      result.height_m.push_back(height_m);
      result.is_ground.push_back(is_ground);
    }
  }
  return result;
}

}  // namespace tussock::reference
