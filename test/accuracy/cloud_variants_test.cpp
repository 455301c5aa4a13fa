// Accuracy of the built-in model on real scans that are merged, filtered or have dual returns.
#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <numbers>
#include <vector>

#include "eval/obstacle_score.h"
#include "eval/truth_class.h"
#include "io/poses.h"
#include "io/sequence.h"
#include "support/real_data.h"
#include "support/scan_variants.h"
#include "support/scans.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

// Requirements.
constexpr double kMaxSolidCalledFoliage = 0.06;
constexpr double kMaxLastReturnsCalledFoliage = 0.1;
constexpr double kMinGroundFound = 0.9;

/// Reads the first two scans of kitti/06, which are 1.2 m apart.
class CloudVariantAccuracy : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_REAL_DATA();
    if (built_in_terrain_model() == nullptr) GTEST_SKIP() << "this build has no models trained on real data";
    const std::filesystem::path path = get_data_directory() / "kitti/06";
    io::Sequence sequence = io::list_sequence_without_cameras(path);
    io::read_poses(path, {}, sequence);
    for (std::size_t i = 0; i < 2; ++i) {
      scans_.push_back(read_kitti_scan(sequence.frames.at(i)));
      poses_.push_back(sequence.frames[i].T_world_robot.value());
    }
  }

  const Result& process_scan(const sim::Scan& scan, sim::RingField ring) {
    const Result& result = pipeline_.process({scan.view(ring)});
    EXPECT_STREQ(name_of(result.status), name_of(Status::kOk));
    return result;
  }

  static double compute_solid_called_foliage(const sim::Scan& scan, const Result& result) {
    eval::ObstacleScore score;
    for (std::size_t i = 0; i < scan.points.size(); ++i) {
      const sim::Point& point = scan.points[i];
      score.add_point(static_cast<std::uint16_t>(point.class_id), std::hypot(point.x, point.y, point.z),
                      result.label[i], result.score[i]);
    }
    return score.compute_metrics().solid_called_foliage.value_or(1);
  }

  std::vector<sim::Scan> scans_;
  std::vector<WorldPose> poses_;
  Pipeline pipeline_{make_cpu_config(Method::kLearned)};

 private:
  /// The file is ring-major, and a ring ends where the azimuth wraps from 360 to 0 degrees.
  static sim::Scan read_kitti_scan(const io::FrameFiles& files) {
    const auto values = read_data<float>(files.scan);
    const auto labels = read_data<std::uint32_t>(files.labels);
    sim::Scan scan;
    std::uint16_t ring = 0;
    double previous_azimuth = 0;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const float* fields = &values.at(4 * i);
      const double azimuth = std::numbers::pi + std::atan2(-fields[1], -fields[0]);
      if (azimuth < previous_azimuth - std::numbers::pi) ++ring;
      previous_azimuth = azimuth;
      scan.points.push_back(
          {fields[0], fields[1], fields[2], fields[3], ring, static_cast<sim::ClassId>(labels[i] & 0xFFFF)});
    }
    return scan;
  }
};

TEST_F(CloudVariantAccuracy, TwoLidarsMergedInTheRobotFrame) {
  constexpr float kLidarHeightM = 1.73F;
  sim::Scan merged;
  for (std::size_t i = 0; i < scans_.size(); ++i) {
    const Eigen::Matrix<float, 3, 4> T_world_lidar =
        Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(poses_[i].rows[0]).cast<float>();
    for (sim::Point point : scans_[i].points) {
      const Eigen::Vector3f position = T_world_lidar * Eigen::Vector4f(point.x, point.y, point.z, 1);
      point.x = position.x();
      point.y = position.y();
      point.z = position.z() + kLidarHeightM;
      merged.points.push_back(point);
    }
  }
  EXPECT_LE(compute_solid_called_foliage(merged, process_scan(merged, sim::RingField::kAbsent)),
            kMaxSolidCalledFoliage);
}

TEST_F(CloudVariantAccuracy, TwoRevolutionsOfAMovingLidar) {
  sim::Scan scan = scans_[0];
  scan.points.append_range(scans_[1].points);
  EXPECT_LE(compute_solid_called_foliage(scan, process_scan(scan, sim::RingField::kPresent)), kMaxSolidCalledFoliage);
}

TEST_F(CloudVariantAccuracy, LastReturnsBehindDust) {
  sim::RandomGenerator rng(2);
  for (sim::Point& point : scans_[0].points) {
    const auto id = static_cast<int>(point.class_id);
    const bool is_car_wall_trunk_or_pole = id == 10 || id == 50 || id == 71 || id == 80;
    const float range_m = std::hypot(point.x, point.y, point.z);
    const bool has_dust =
        is_car_wall_trunk_or_pole && range_m > 5 && range_m < 25 && point.z > -1.2F && rng.bernoulli(0.7);
    if (!has_dust) point.class_id = sim::ClassId::kNoReturn;  // Only the last returns are scored.
  }
  const sim::Scan scan =
      add_dust_returns(scans_[0], [](const sim::Point& point) { return point.class_id != sim::ClassId::kNoReturn; });
  EXPECT_LE(compute_solid_called_foliage(scan, process_scan(scan, sim::RingField::kPresent)),
            kMaxLastReturnsCalledFoliage);
}

TEST_F(CloudVariantAccuracy, VoxelFilteredScan) {
  const auto is_ground = [](const sim::Point& point) {
    return eval::get_truth_class(static_cast<std::uint32_t>(point.class_id)) == eval::TruthClass::kGround;
  };
  for (const float voxel_size_m : {0.1F, 0.2F}) {
    SCOPED_TRACE(testing::Message() << "voxel_size_m " << voxel_size_m);
    pipeline_ = Pipeline(make_cpu_config(Method::kLearned));
    const sim::Scan scan = filter_by_voxels(scans_[0], voxel_size_m);
    const Result& result = process_scan(scan, sim::RingField::kAbsent);
    EXPECT_GE(compute_label_fraction(scan, result, is_ground, [](Label label) { return label == Label::kGround; }),
              kMinGroundFound);
    EXPECT_LE(compute_solid_called_foliage(scan, result), kMaxSolidCalledFoliage);
  }
}

}  // namespace
}  // namespace tussock::test
