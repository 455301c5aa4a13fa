// Gauss-Newton minimisation of the angles between points and their rings' cones. Each cone has a free elevation.
#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>
#include <Eigen/Geometry>

#include "common/angles.h"
#include "core/beam_layout/mounting.h"

namespace tussock::beam_layout {
namespace {

/// x, y and z in metres, then roll and pitch in radians.
using ConePose = Eigen::Matrix<double, 5, 1>;

/// Holds the samples that have a ring, as a structure of arrays so that the loops are vectorised.
class ConeFit {
 public:
  explicit ConeFit(CloudSamples samples) {
    const auto lacks_ring = [](const CloudSample& sample) { return sample.ring < 0; };
    std::erase_if(samples, lacks_ring);
    std::ranges::stable_sort(samples, {}, &CloudSample::ring);
    const auto size = static_cast<int>(samples.size());
    points_m_.resize(size, 3);
    for (int i = 0; i < size; ++i) {
      for (int axis = 0; axis < 3; ++axis) points_m_(i, axis) = samples[i].position_m[axis];
      if (i + 1 == size || samples[i + 1].ring != samples[i].ring) ring_ends_.push_back(i + 1);
    }
    terms_.resize(size, kTermCount);
  }

  std::size_t ring_count() const { return ring_ends_.size(); }

  ConePose compute_step(const ConePose& pose, double inlier_slope) {
    constexpr double kDamping = 1e-4;  // Regularises unobservable parameters, such as the height above bare ground.
    const Eigen::Matrix3d R_cloud_lidar =
        (Eigen::AngleAxisd(pose[4], Eigen::Vector3d::UnitY()) * Eigen::AngleAxisd(pose[3], Eigen::Vector3d::UnitX()))
            .matrix();
    linearize_residuals(R_cloud_lidar, pose.head<3>());
    apply_robust_weights(inlier_slope);
    Eigen::Matrix<double, 5, 5> hessian;
    ConePose gradient;
    for (int i = 0; i < kResidualIndex; ++i) {
      for (int j = 0; j <= i; ++j) hessian(i, j) = hessian(j, i) = (terms_.col(i) * terms_.col(j)).sum();
      hessian(i, i) += kDamping;
      gradient[i] = (terms_.col(i) * terms_.col(kResidualIndex)).sum();
    }
    ConePose step = hessian.ldlt().solve(-gradient);
    step.head<3>() = R_cloud_lidar * step.head<3>();
    return step;
  }

 private:
  /// The columns of `terms_` are the five derivatives, the first three in the lidar's frame, and then the residual.
  static constexpr int kResidualIndex = 5;
  static constexpr int kTermCount = 6;

  void linearize_residuals(const Eigen::Matrix3d& R_cloud_lidar, const Eigen::Vector3d& lidar_m) {
    const auto project_onto_axis = [&](int axis) -> Eigen::ArrayXd {
      const Eigen::Vector3d unit = R_cloud_lidar.col(axis);
      return unit.x() * points_m_.col(0) + unit.y() * points_m_.col(1) + unit.z() * points_m_.col(2) -
             unit.dot(lidar_m);
    };
    const Eigen::ArrayXd x = project_onto_axis(0);
    const Eigen::ArrayXd y = project_onto_axis(1);
    const Eigen::ArrayXd z = project_onto_axis(2);
    const Eigen::ArrayXd inverse_radius = (x * x + y * y).sqrt().inverse();
    const Eigen::ArrayXd slopes = z * inverse_radius;
    const Eigen::ArrayXd cone_slopes = compute_ring_medians(slopes);
    terms_.col(0) = cone_slopes * inverse_radius.square() * x;
    terms_.col(1) = cone_slopes * inverse_radius.square() * y;
    terms_.col(2) = -inverse_radius;
    terms_.col(3) = terms_.col(2) * y - terms_.col(1) * z;
    terms_.col(4) = terms_.col(0) * z - terms_.col(2) * x;
    terms_.col(kResidualIndex) = slopes - cone_slopes;
  }

  Eigen::ArrayXd compute_ring_medians(Eigen::ArrayXd values) const {
    double* first = values.data();
    for (const int end : ring_ends_) {
      double* last = values.data() + end;
      double* middle = first + (last - first - 1) / 2;
      std::nth_element(first, middle, last);
      std::fill(first, last, double{*middle});
      first = last;
    }
    return values;
  }

  /// Applies Cauchy weights with the scale `inlier_slope`. Subtracting each ring's weighted mean eliminates its
  /// elevation from the unknowns.
  void apply_robust_weights(double inlier_slope) {
    const Eigen::ArrayXd weights = (1 + (terms_.col(kResidualIndex) * (1 / inlier_slope)).square()).inverse();
    const Eigen::ArrayXd scales = weights.sqrt();
    int first = 0;
    for (const int end : ring_ends_) {
      const auto get_ring_segment = [&](auto& column) { return column.segment(first, end - first); };
      const double total_weight = get_ring_segment(weights).sum();
      for (int term = 0; term < kTermCount; ++term) {
        auto values = terms_.col(term).segment(first, end - first);
        values = (values - (values * get_ring_segment(weights)).sum() / total_weight) * get_ring_segment(scales);
      }
      first = end;
    }
  }

  Eigen::ArrayX3d points_m_;  ///< Sorted by ring.
  std::vector<int> ring_ends_;
  Eigen::Array<double, Eigen::Dynamic, kTermCount> terms_;
};

}  // namespace

std::optional<Mounting> fit_mounting_to_rings(const CloudSamples& samples, const Mounting& start) {
  constexpr int kIterationCount = 16;
  ConeFit fit(samples);
  if (fit.ring_count() < kMinRowCount) return std::nullopt;

  ConePose pose;
  pose << start.position_m[0], start.position_m[1], start.position_m[2], radians(start.roll_deg),
      radians(start.pitch_deg);
  for (int step = 0; step < kIterationCount; ++step) {
    const double inlier_slope = radians(std::max(20 * std::pow(0.6, step), 0.1));
    pose += fit.compute_step(pose, inlier_slope);
    if (!pose.allFinite()) return std::nullopt;
  }
  const Eigen::Vector3f position_m = pose.head<3>().cast<float>();
  return Mounting{{position_m.x(), position_m.y(), position_m.z()},
                  static_cast<float>(degrees(pose[3])),
                  static_cast<float>(degrees(pose[4]))};
}

}  // namespace tussock::beam_layout
