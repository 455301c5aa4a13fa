#include "reference/detectors.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "common/angles.h"
#include "reference/edges.h"

namespace tussock::reference {
namespace {

using Eigen::Vector2d;

class BilinearAccumulator {
 public:
  BilinearAccumulator(const Vector2d& half_extent, const Vector2d& bin_size)
      : half_extent_(half_extent),
        bin_size_(bin_size),
        center_bin_(half_extent.cwiseQuotient(bin_size).array().ceil()) {
    weights_.setZero(2 * static_cast<int>(center_bin_.x()) + 2, 2 * static_cast<int>(center_bin_.y()) + 2);
  }

  void add_vote(const Vector2d& parameters, double weight) {
    const Vector2d coordinates =
        parameters.cwiseMax(-half_extent_).cwiseMin(half_extent_).cwiseQuotient(bin_size_) + center_bin_;
    const Eigen::Vector2i corner = coordinates.cast<int>();
    const Vector2d fraction = coordinates - corner.cast<double>();
    weights_.block<2, 2>(corner.x(), corner.y()) +=
        weight * Vector2d(1 - fraction.x(), fraction.x()) * Eigen::RowVector2d(1 - fraction.y(), fraction.y());
  }

  double find_peak() const { return weights_.maxCoeff(); }

 private:
  Vector2d half_extent_, bin_size_, center_bin_;
  Eigen::MatrixXd weights_;
};

struct HorizontalEdge {
  Vector2d midpoint;
  Vector2d normal_from_lidar;  ///< The unit normal that points away from the lidar.
  double length_m;
};

/// Works in the xy plane. The origin is the cell's centre, and the first axis is the lidar's ray to it.
class DetectorBank {
 public:
  DetectorBank(const Details& image, const Eigen::Vector3f& center_m, const Config& config)
      : image_(image), config_(config), center_(center_m.head<2>().cast<double>()), lidar_(-center_.norm(), 0) {
    const HoughConfig& hough = config.hough;
    for (const float radius : hough.radii_m) {
      accumulators_.emplace_back(Vector2d::Constant(config.cells.radius_m + radius),
                                 Vector2d::Constant(hough.bin_per_radius * radius));
    }
    accumulators_.resize(kDetectorCount, {{config.cells.radius_m, 90}, {hough.line_bin_m, hough.line_bin_deg}});
  }

  void add_member(int index) {
    const Details::Pixel& pixel = image_.pixels[index];
    const std::vector<HorizontalEdge> edges = list_horizontal_edges(index);
    if (pixel.steepness_deg < config_.edges.steep_below_deg) {
      const Vector2d position = to_cell_frame(pixel);
      if (edges.empty()) {
        accumulators_[0].add_vote(position + config_.hough.radii_m[0] * (position - lidar_).normalized(), 1);
      }
      for (const HorizontalEdge& edge : edges) {
        vote_for_circles(edge);
        vote_for_line(kSteepLineDetector, edge);
      }
    }
    if (edges.size() == 2 && edges[0].normal_from_lidar.dot(edges[1].normal_from_lidar) >
                                 std::cos(radians(config_.hough.parallel_within_deg))) {
      for (const HorizontalEdge& edge : edges) vote_for_line(kParallelLineDetector, edge);
    }
  }

  double find_peak(int detector) const { return accumulators_[detector].find_peak(); }

 private:
  Vector2d to_cell_frame(const Details::Pixel& pixel) const {
    const Vector2d ray = center_.normalized();
    const Vector2d offset = pixel.position_m.head<2>().cast<double>() - center_;
    return {offset.dot(ray), offset.dot(ray.unitOrthogonal())};
  }

  std::vector<HorizontalEdge> list_horizontal_edges(int index) const {
    const Details::Pixel& pixel = image_.pixels[index];
    std::vector<HorizontalEdge> edges;
    for (const int direction : {Details::kLeft, Details::kRight}) {
      const int length = pixel.edge_pixels[direction];
      if (length == 0) continue;
      const Vector2d start = to_cell_frame(pixel);
      const Vector2d end =
          to_cell_frame(get_neighbor(image_, index / image_.columns, index % image_.columns, direction, length));
      const Vector2d normal = (end - start).unitOrthogonal();
      edges.push_back({(start + end) / 2, normal.dot(start - lidar_) < 0 ? -normal : normal, (end - start).norm()});
    }
    return edges;
  }

  void vote_for_circles(const HorizontalEdge& edge) {
    for (int detector = 0; detector < kCurvedDetectorCount; ++detector) {
      const double radius = config_.hough.radii_m[detector];
      if (edge.length_m > config_.hough.max_edge_per_radius * radius) continue;
      const double depth = std::sqrt(radius * radius - edge.length_m * edge.length_m / 4);
      accumulators_[detector].add_vote(edge.midpoint + depth * edge.normal_from_lidar, 0.5);
    }
  }

  void vote_for_line(int detector, const HorizontalEdge& edge) {
    accumulators_[detector].add_vote({edge.midpoint.dot(edge.normal_from_lidar),
                                      degrees(std::atan2(edge.normal_from_lidar.y(), edge.normal_from_lidar.x()))},
                                     0.5);
  }

  const Details& image_;
  const Config& config_;
  Vector2d center_;
  Vector2d lidar_;
  std::vector<BilinearAccumulator> accumulators_;
};

}  // namespace

Responses compute_detector_responses(const Details& image, const Eigen::Vector3f& center_m,
                                     const std::vector<int>& members, const Config& config) {
  DetectorBank bank(image, center_m, config);
  for (const int member : members) bank.add_member(member);
  Responses responses{};
  for (int detector = 0; detector < kDetectorCount; ++detector) {
    responses[detector] = static_cast<float>(bank.find_peak(detector) / static_cast<double>(members.size()));
  }
  return responses;
}

Responses compute_log_likelihood_ratios(const Responses& responses, float range_m, const Config& config) {
  const float position = std::min(range_m / kKnotSpacingM, kResponseKnotCount - 1.0F);
  Responses log_ratios = responses;
  for (int detector = 0; detector < kDetectorCount; ++detector) {
    for (int knot = 0; knot < kResponseKnotCount; ++knot) {
      const float weight = std::max(0.0F, 1 - std::abs(position - static_cast<float>(knot)));
      log_ratios[detector] -= weight * config.hough.foliage_response[detector][knot];
    }
  }
  return log_ratios;
}

float compute_scatter(const Details& image, const std::vector<int>& members) {
  Eigen::Vector3d mean = Eigen::Vector3d::Zero();
  for (const int i : members) mean += image.pixels[i].position_m.cast<double>() / static_cast<double>(members.size());
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  for (const int i : members) {
    const Eigen::Vector3d offset = image.pixels[i].position_m.cast<double>() - mean;
    covariance += offset * offset.transpose();
  }
  const Eigen::Vector3d ascending_eigenvalues =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(covariance, Eigen::EigenvaluesOnly).eigenvalues();
  return static_cast<float>(ascending_eigenvalues[0] / ascending_eigenvalues[2]);
}

}  // namespace tussock::reference
