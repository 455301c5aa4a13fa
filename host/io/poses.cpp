#include "io/poses.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <optional>
#include <utility>

#include <Eigen/Geometry>

#include "io/file.h"
#include "io/kitti_calibration.h"
#include "io/lidar_mounting.h"
#include "io/text_lines.h"

namespace tussock::io {
namespace {

constexpr double kDefaultFramePeriodS = 0.1;

/// Returns the line index that `stem` denotes, or nothing if it is not an integer or is large enough to be a timestamp.
std::optional<std::size_t> parse_line_index(const std::string& stem) {
  constexpr std::size_t kMaxLineCount = 100'000'000;
  std::size_t line = 0;
  const auto [end, error] = std::from_chars(stem.data(), stem.data() + stem.size(), line);
  const bool is_line_index = error == std::errc{} && end == stem.data() + stem.size() && line < kMaxLineCount;
  return is_line_index ? std::optional(line) : std::nullopt;
}

/// Converts a row-major 3 x 4 matrix to a rigid transform, and re-orthonormalizes its rotation. Returns nothing if the
/// rotation's error exceeds what rounding can cause.
std::optional<Eigen::Isometry3d> make_rigid_transform(const std::vector<double>& values) {
  constexpr double kOrthonormalityTolerance = 0.03;
  const Eigen::Map<const Eigen::Matrix<double, 3, 4, Eigen::RowMajor>> rows(values.data());
  const Eigen::Matrix3d rotation = rows.leftCols<3>();
  if (!(rotation * rotation.transpose()).isIdentity(kOrthonormalityTolerance) || !(rotation.determinant() > 0)) {
    return {};
  }
  return Eigen::Translation3d(rows.col(3)) * Eigen::Quaterniond(rotation).normalized();
}

Eigen::Isometry3d parse_pose(const std::filesystem::path& path, const TextLine& line) {
  const std::vector<double> values = parse_numbers(path, line, 0, line.tokens.size() == 16 ? 16 : 12, "the pose");
  const std::optional<Eigen::Isometry3d> pose = make_rigid_transform(values);
  const std::vector<double> last_row(values.begin() + 12, values.end());
  if (!pose || !(last_row.empty() || last_row == std::vector<double>{0, 0, 0, 1})) {
    throw make_line_error(path, line,
                          "the pose is not a rigid transform; expected r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z");
  }
  return *pose;
}

std::optional<Eigen::Isometry3d> read_lidar_to_camera(const std::filesystem::path& calibration) {
  const std::vector<double> values = exists(calibration) ? read_kitti_tr(calibration) : std::vector<double>{};
  if (values.empty()) return std::nullopt;
  std::optional<Eigen::Isometry3d> transform = make_rigid_transform(values);
  if (!transform) throw make_file_error(calibration, "Tr is not a rigid transform");
  return transform;
}

const TextLine& get_frame_line(const FrameFiles& frame, const std::filesystem::path& path,
                               const std::vector<TextLine>& lines, std::size_t index) {
  if (index < lines.size()) return lines[index];
  throw make_file_error(path, std::format("too few lines: scan {} requires line {}, but the line count is {}",
                                          frame.stem, index + 1, lines.size()));
}

}  // namespace

void read_poses(const std::filesystem::path& directory, const LidarConfig& lidar, Sequence& sequence) {
  const std::filesystem::path poses_path = directory / "poses.txt";
  const std::filesystem::path times_path = directory / "times.txt";
  if (!exists(poses_path) || sequence.frames.empty() || !sequence.frames.front().has_scan()) return;
  const auto is_unnumbered = [](const FrameFiles& frame) { return frame.has_scan() && !parse_line_index(frame.stem); };
  if (const auto found = std::ranges::find_if(sequence.frames, is_unnumbered); found != sequence.frames.end()) {
    sequence.warnings.push_back(std::format(
        "{}: ignored, because the scan name '{}' is not a line index; name the scans 000000, 000001 and so on",
        poses_path.string(), found->stem));
    return;
  }

  const std::vector<TextLine> poses = read_lines(poses_path);
  const bool has_times = exists(times_path);
  const std::vector<TextLine> times = has_times ? read_lines(times_path) : std::vector<TextLine>{};
  // Every line is validated, because an extra line, such as a title, would shift the poses of all later scans.
  for (const TextLine& line : poses) parse_pose(poses_path, line);
  for (const TextLine& line : times) parse_numbers(times_path, line, 0, 1, "the time");

  const std::optional<Eigen::Isometry3d> T_camera_lidar = read_lidar_to_camera(directory / "calib.txt");
  const Eigen::Isometry3d T_sensor_lidar = T_camera_lidar.value_or(Eigen::Isometry3d::Identity());
  // The world frame of an odometry file is the first lidar frame, so it has the lidar's tilt.
  const bool starts_at_lidar =
      T_camera_lidar || (!poses.empty() && parse_pose(poses_path, poses.front()).linear().isIdentity(1e-4));
  const Eigen::Isometry3d T_world_file =
      (starts_at_lidar ? compute_lidar_tilt(lidar) : Eigen::Isometry3d::Identity()) * T_sensor_lidar.inverse();
  const Eigen::Isometry3d T_sensor_robot = T_sensor_lidar * compute_lidar_mounting(lidar).inverse();

  std::vector<FrameFiles> frames = sequence.frames;
  for (FrameFiles& frame : frames) {
    if (!frame.has_scan()) continue;
    const std::size_t index = parse_line_index(frame.stem).value_or(0);
    frame.T_world_robot =
        T_world_file * parse_pose(poses_path, get_frame_line(frame, poses_path, poses, index)) * T_sensor_robot;
    frame.time_s = has_times
                       ? parse_numbers(times_path, get_frame_line(frame, times_path, times, index), 0, 1, "the time")[0]
                       : kDefaultFramePeriodS * static_cast<double>(index);
  }
  sequence.frames = std::move(frames);
}

}  // namespace tussock::io
