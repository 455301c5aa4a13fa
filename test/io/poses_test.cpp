#include "io/poses.h"

#include <cmath>

#include "support/capture_error.h"
#include "support/temporary_directory.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

void expect_pose(const io::FrameFiles& frame, const std::vector<double>& expected, double tolerance = 1e-7) {
  ASSERT_TRUE(frame.T_world_robot);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(frame.T_world_robot.value_or(WorldPose{}).rows[i / 4][i % 4], expected[i], tolerance)
        << "element " << i;
  }
}

/// Uses a sequence with one scan, 000001, whose pose is on the second line.
class PoseFiles : public TemporaryDirectoryTest {
 protected:
  static io::FrameFiles read_frame_with_poses(const std::string& poses, const LidarConfig& lidar = {}) {
    write_test_file("p/velodyne/000001.bin", "");
    write_test_file("p/poses.txt", poses);
    io::Sequence sequence = io::list_sequence("p");
    io::read_poses("p", lidar, sequence);
    return sequence.frames.at(0);
  }

  static std::string get_poses_error(const std::string& poses) {
    return capture_error([&] { read_frame_with_poses(poses); });
  }

  const std::string identity_line_ = "1 0 0 0 0 1 0 0 0 0 1 0\n";
};

TEST_F(PoseFiles, ReadsLidarPosesWithMillimetrePrecisionInUtm) {
  const io::FrameFiles frame =
      read_frame_with_poses(identity_line_ + "0 -1 0 500000.001 1 0 0 5400000.002 0 0 1 3 0 0 0 1");
  expect_pose(frame, {0, -1, 0, 500000.001, 1, 0, 0, 5400000.002, 0, 0, 1, 3});
  EXPECT_EQ(frame.time_s, 0.1);
}

TEST_F(PoseFiles, ReadsCameraPosesIfCalibrationHasTr) {
  write_test_file("p/calib.txt", "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 -0.5");  // The camera is 0.5 m ahead of the lidar.
  // The camera moves 2 m forward and turns left.
  expect_pose(read_frame_with_poses(identity_line_ + "0 0 -1 0 0 1 0 0 1 0 0 2"),
              {0, -1, 0, 2.5, 1, 0, 0, -0.5, 0, 0, 1, 0});
}

TEST_F(PoseFiles, ConvertsLidarPosesToRobotPoses) {
  LidarConfig lidar;
  lidar.yaw_deg = 90;
  lidar.position_m = {1, 0, 2};
  expect_pose(read_frame_with_poses(identity_line_ + "0 -1 0 5 1 0 0 0 0 0 1 2", lidar),
              {1, 0, 0, 4, 0, 1, 0, 0, 0, 0, 1, 0});
}

TEST_F(PoseFiles, WorldFrameIsLevelForATiltedLidar) {
  LidarConfig lidar;
  lidar.roll_deg = 180;
  const std::vector<double> level_pose{1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 0};
  expect_pose(read_frame_with_poses(identity_line_ + "1 0 0 1 0 1 0 -2 0 0 1 0", lidar), level_pose);
  expect_pose(read_frame_with_poses("1 0 0 0 0 -1 0 0 0 0 -1 0\n1 0 0 1 0 -1 0 2 0 0 -1 0", lidar), level_pose);
}

TEST_F(PoseFiles, OrthonormalizesRoundedRotations) {
  const io::FrameFiles frame = read_frame_with_poses(identity_line_ + "0.71 -0.71 0 0 0.71 0.71 0 0 0 0 1 0");
  expect_pose(frame, {0.707, -0.707}, 0.002);
  const WorldPose pose = frame.T_world_robot.value_or(WorldPose{});
  EXPECT_NEAR(std::hypot(pose.rows[0][0], pose.rows[0][1]), 1, 1e-12);
}

TEST_F(PoseFiles, IgnoresByteOrderMarksNewlinesAndComments) {
  write_test_file("p/times.txt", "# seconds\r1.7e9\r\r1700000000.25");
  const io::FrameFiles frame =
      read_frame_with_poses("\xEF\xBB\xBF# odometry\r\n" + identity_line_ + "\r\n1\t0 0 +7e0 0 1 0 0 0 0 1 0 # on\r\n");
  expect_pose(frame, {1, 0, 0, 7});
  EXPECT_EQ(frame.time_s, 1700000000.25);
}

TEST_F(PoseFiles, ErrorMessagesStateTheLineAndCause) {
  EXPECT_EQ(get_poses_error(identity_line_),
            "p/poses.txt: too few lines: scan 000001 requires line 2, but the line count is 1");
  EXPECT_PRED_FORMAT2(IsSubstring, "poses.txt:3: the pose has 8 numbers",
                      get_poses_error(identity_line_ + "\n0 0 0 0 0 0 0 1"));
  EXPECT_PRED_FORMAT2(IsSubstring, "poses.txt:1: 'Poses'",
                      get_poses_error("Poses\n" + identity_line_ + identity_line_));
  EXPECT_PRED_FORMAT2(IsSubstring, "poses.txt:2: 'nan'", get_poses_error(identity_line_ + "1 0 0 nan 0 1 0 0 0 0 1 0"));
  for (const char* line : {"2 0 0 0 0 2 0 0 0 0 2 0", "1 0 0 0 0 1 0 0 0 0 -1 0", "1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, "poses.txt:2: the pose is not a rigid transform",
                        get_poses_error(identity_line_ + line));
  }
  write_test_file("p/times.txt", "0\n");
  EXPECT_PRED_FORMAT2(IsSubstring, "times.txt: too few lines", get_poses_error(identity_line_ + identity_line_));
}

TEST_F(PoseFiles, IgnoresPosesIfScanNamesAreTimestamps) {
  write_test_file("p/velodyne/1700000000.bin", "");
  EXPECT_FALSE(read_frame_with_poses("anything").T_world_robot);
}

}  // namespace
}  // namespace tussock::test
