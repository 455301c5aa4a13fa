#include "train/augment_scan.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <ranges>
#include <utility>

#include "tussock/details.h"

namespace tussock::train {
namespace {

using PointList = std::vector<sim::Point>;

Eigen::Vector3f get_position(const sim::Point& point) { return {point.x, point.y, point.z}; }

void set_position(sim::Point& point, const Eigen::Vector3f& position) {
  point.x = position.x();
  point.y = position.y();
  point.z = position.z();
}

void add_to_range(sim::Point& point, double distance_m) {
  const Eigen::Vector3f position = get_position(point);
  set_position(point, position + static_cast<float>(distance_m) * position.normalized());
}

void drop_points(PointList& points, double kept_fraction, sim::RandomGenerator& rng) {
  std::erase_if(points, [&](const sim::Point& /*point*/) { return !rng.bernoulli(kept_fraction); });
}

/// Gives some solid points an unlabelled first return, as dust or leaves do in a lidar's dual-return mode.
void add_first_returns(PointList& points, sim::RandomGenerator& rng) {
  constexpr double kMaxLeadM = 2;
  const double probability = rng.uniform(0.1, 0.8);
  const double min_lead_m = rng.uniform(0.25, 1);
  PointList first_returns;
  for (sim::Point point : points) {
    const bool is_solid = eval::is_solid(eval::get_truth_class(static_cast<std::uint32_t>(point.class_id)));
    if (!is_solid || get_position(point).norm() < 2 * kMaxLeadM || !rng.bernoulli(probability)) continue;
    add_to_range(point, -rng.uniform(min_lead_m, kMaxLeadM));
    point.class_id = sim::ClassId::kNoReturn;
    first_returns.push_back(point);
  }
  points.append_range(first_returns);
}

/// Shifts every second point, as a second revolution of a moving lidar or a misaligned second lidar is.
void add_ghost_surfaces(PointList& points, sim::RandomGenerator& rng) {
  const Eigen::Vector3f shift_m{static_cast<float>(rng.squared_uniform(0, 1.5)),
                                static_cast<float>(0.02 * rng.normal()), static_cast<float>(0.01 * rng.normal())};
  for (std::size_t i = 0; i < points.size(); i += 2) set_position(points[i], get_position(points[i]) + shift_m);
}

/// Moves people as a lidar that integrates over several tenths of a second sees them.
void smear_people(PointList& points, sim::RandomGenerator& rng) {
  const Eigen::Vector3f path_m{static_cast<float>(0.2 * rng.normal()), static_cast<float>(0.2 * rng.normal()), 0};
  for (sim::Point& point : points) {
    if (eval::get_truth_class(static_cast<std::uint32_t>(point.class_id)) == eval::TruthClass::kPerson)
      set_position(point, get_position(point) + static_cast<float>(rng.uniform()) * path_m);
  }
}

/// Replaces the points of each voxel by their centroid, with the label of the first.
void filter_by_voxels(PointList& points, float voxel_size_m) {
  std::map<std::array<int, 3>, std::pair<sim::Point, float>> voxels;
  for (const sim::Point& point : points) {
    const Eigen::Array3i index = (get_position(point) / voxel_size_m).array().floor().cast<int>();
    auto& [centroid, count] = voxels.try_emplace({index.x(), index.y(), index.z()}, point, 0.0F).first->second;
    set_position(centroid, get_position(centroid) + (get_position(point) - get_position(centroid)) / ++count);
  }
  points.clear();
  for (const auto& [index, voxel] : voxels) points.push_back(voxel.first);
}

/// Distributes the points over several frames, as a non-repeating pattern does. The earlier frames get pose errors.
void split_into_frames(TrainingScan& scan, std::size_t earlier_count, sim::RandomGenerator& rng) {
  scan.earlier_scans.resize(earlier_count);
  const PointList points = std::exchange(scan.scan.points, {});
  for (const sim::Point& point : points) {
    const std::size_t frame = rng.next_bits() % (earlier_count + 1);
    (frame == earlier_count ? scan.scan : scan.earlier_scans[frame]).points.push_back(point);
  }
  const double error_scale = rng.squared_uniform(0, 1);
  for (sim::Scan& earlier : scan.earlier_scans) {
    const auto draw_error = [&](double deviation) {
      return static_cast<float>(error_scale * deviation * rng.normal());
    };
    const Eigen::Translation3f translation(Eigen::Vector3f{draw_error(0.08), draw_error(0.08), draw_error(0.03)});
    const Eigen::Isometry3f error = translation * Eigen::AngleAxisf(draw_error(0.015), Eigen::Vector3f::UnitZ());
    for (sim::Point& point : earlier.points) set_position(point, error * get_position(point));
  }
}

/// The rotation is a whole number of columns, so that regular azimuths stay regular.
void transform_points(PointList& points, int column_count, sim::RandomGenerator& rng) {
  const double yaw = 2 * std::numbers::pi * static_cast<double>(rng.next_bits() % column_count) / column_count;
  const auto scale = static_cast<float>(std::exp(rng.uniform(-0.3, 0.15)));
  const Eigen::Affine3f transform = Eigen::AngleAxisf(static_cast<float>(yaw), Eigen::Vector3f::UnitZ()) *
                                    Eigen::Scaling(scale, rng.bernoulli(0.5) ? scale : -scale, scale);
  for (sim::Point& point : points) set_position(point, transform * get_position(point));
}

/// Moves the origin off the lidar, as motion correction or a wrong mounting does.
void shift_origin(PointList& points, sim::RandomGenerator& rng) {
  const Eigen::Vector3f shift_m{static_cast<float>(0.12 * rng.normal()), static_cast<float>(0.12 * rng.normal()), 0};
  for (sim::Point& point : points) set_position(point, get_position(point) + shift_m);
}

void add_range_noise(PointList& points, double noise_m, sim::RandomGenerator& rng) {
  for (sim::Point& point : points) add_to_range(point, noise_m * rng.normal());
}

/// Data sets leave the vehicle and its operators unlabelled, and they have no other solid objects as near. So in a scan
/// whose other returns are mostly labelled, the unlabelled ones near the lidar become solid.
void label_vehicle_returns(PointList& points) {
  constexpr float kMaxRangeM = 2;
  const auto is_unlabelled = [](const sim::Point& point) {
    return eval::get_truth_class(static_cast<std::uint32_t>(point.class_id)) == eval::TruthClass::kUnlabelled;
  };
  const auto is_distant = [](const sim::Point& point) { return get_position(point).norm() > kMaxRangeM; };
  auto distant_points = points | std::views::filter(is_distant);
  if (2 * std::ranges::count_if(distant_points, is_unlabelled) >= std::ranges::distance(distant_points)) return;
  for (sim::Point& point : points) {
    if (is_unlabelled(point) && !is_distant(point) && !get_position(point).isZero())
      point.class_id = sim::ClassId::kCar;
  }
}

void remove_rings(TrainingScan& scan, sim::RandomGenerator& rng) {
  constexpr double kMinPointCount = 12000;
  PointList& points = scan.scan.points;
  scan.ring = sim::RingField::kAbsent;
  scan.lidar.ignore_rings = true;
  if (rng.bernoulli(0.5)) smear_people(points, rng);
  const double variant = rng.uniform();
  if (variant < 0.15) return filter_by_voxels(points, static_cast<float>(rng.uniform(0.05, 0.22)));
  if (variant < 0.35) return add_ghost_surfaces(points, rng);
  const double min_fraction = std::min(kMinPointCount / static_cast<double>(points.size()), 0.7);
  const double kept_fraction = std::pow(min_fraction, rng.uniform());
  drop_points(points, kept_fraction, rng);
  if (variant < 0.5 && kept_fraction > 2 * min_fraction) split_into_frames(scan, 1 + rng.next_bits() % 3, rng);
}

}  // namespace

std::optional<ScanAugmenter> ScanAugmenter::create(TrainingScan scan) {
  Config config;
  config.backend = Backend::kCpu;
  config.threads = 1;
  config.lidar = scan.lidar;
  config.obstacles.method = Method::kScatter;
  config.terrain.enabled = false;
  config.map.enabled = false;
  Pipeline pipeline(config);
  const Result& result = pipeline.process({scan.scan.view(scan.ring)});
  const Details image = pipeline.details();
  if (image.pixels.empty()) return std::nullopt;

  ScanAugmenter augmenter;
  augmenter.row_count_ = image.rows;
  augmenter.column_count_ = image.columns;
  for (int row = 0; row < image.rows && result.beams.row_source != RowSource::kGrid; ++row) {
    for (int column = 0; column < image.columns; ++column) {
      if (const int index = image.at(row, column).point; index >= 0)
        augmenter.ring_points_.push_back({index, row, column});
    }
  }
  // The copies are transformed about the lidar, so the points are stored in its frame.
  const Eigen::Map<const Eigen::Matrix<float, 3, 4, Eigen::RowMajor>> T_lidar_cloud(result.T_lidar_cloud.rows[0]);
  for (sim::Point& point : scan.scan.points) {
    const Eigen::Vector3f position = get_position(point);
    set_position(point, position.allFinite() && !position.isZero() ? (T_lidar_cloud * position.homogeneous()).eval()
                                                                   : Eigen::Vector3f(0, 0, 0));
  }
  label_vehicle_returns(scan.scan.points);
  if (result.found_mounting) {
    scan.lidar.roll_deg = result.found_mounting->roll_deg;
    scan.lidar.pitch_deg = result.found_mounting->pitch_deg;
  }
  scan.lidar.points_in_robot_frame = false;
  augmenter.original_ = std::move(scan);
  return augmenter;
}

void ScanAugmenter::decimate_rings(TrainingScan& copy, sim::RandomGenerator& rng) const {
  constexpr int kMinRowCount = 14;
  constexpr int kMinColumnCount = 900;
  constexpr std::array kRowStrides{1, 1, 1, 1, 2, 2, 3, 4};
  const int row_stride = std::clamp(row_count_ / kMinRowCount, 1, kRowStrides[rng.next_bits() % kRowStrides.size()]);
  const int column_stride = std::clamp(column_count_ / kMinColumnCount, 1, rng.bernoulli(0.25) ? 2 : 1);
  const auto first_row = static_cast<int>(rng.next_bits() % row_stride);
  copy.ring = sim::RingField::kPresent;
  copy.lidar.columns = column_count_ / column_stride;
  for (const RingPoint& ring_point : ring_points_) {
    if (ring_point.row % row_stride != first_row || ring_point.column % column_stride != 0) continue;
    copy.scan.points.push_back(original_.scan.points[ring_point.index]);
    copy.scan.points.back().ring = static_cast<std::uint16_t>(ring_point.row);
  }
  if (rng.bernoulli(0.2)) drop_points(copy.scan.points, 1 - rng.squared_uniform(0, 0.5), rng);
  if (rng.bernoulli(0.12)) add_first_returns(copy.scan.points, rng);
}

TrainingScan ScanAugmenter::make_copy(std::uint64_t seed) const {
  constexpr double kRinglessProbability = 0.3;
  constexpr double kMaxNoiseM = 0.04;
  sim::RandomGenerator rng(seed, 3, 3);
  TrainingScan copy{.scan = {},
                    .lidar = original_.lidar,
                    .is_simulated = original_.is_simulated,
                    .foliage_includes_trunks = original_.foliage_includes_trunks};
  copy.lidar.beam_elevations_deg.clear();
  copy.lidar.height_m.reset();
  copy.lidar.columns.reset();
  const bool keeps_rings = !ring_points_.empty() && !rng.bernoulli(kRinglessProbability);
  if (keeps_rings) {
    decimate_rings(copy, rng);
  } else {
    copy.scan = original_.scan;
    std::erase_if(copy.scan.points, [](const sim::Point& point) { return get_position(point).isZero(); });
  }
  // A rotation about the lidar's axis would change the tilt of a tilted lidar.
  const bool is_level = std::hypot(copy.lidar.roll_deg, copy.lidar.pitch_deg) < 2;
  if (is_level) transform_points(copy.scan.points, copy.lidar.columns.value_or(column_count_), rng);
  if (rng.bernoulli(0.5)) add_range_noise(copy.scan.points, rng.uniform(0, kMaxNoiseM), rng);
  if (rng.bernoulli(0.2)) shift_origin(copy.scan.points, rng);
  if (!keeps_rings) remove_rings(copy, rng);
  copy.lidar.roll_deg = std::clamp(copy.lidar.roll_deg + static_cast<float>(rng.normal()), -180.0F, 180.0F);
  copy.lidar.pitch_deg = std::clamp(copy.lidar.pitch_deg + static_cast<float>(rng.normal()), -90.0F, 90.0F);
  return copy;
}

}  // namespace tussock::train
