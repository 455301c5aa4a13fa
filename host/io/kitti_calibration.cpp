#include "io/kitti_calibration.h"

#include <format>
#include <vector>

#include "io/config/text.h"
#include "io/file.h"
#include "io/format_join.h"
#include "io/text_lines.h"

namespace tussock::io {
namespace {

/// The lines of the form "NAME: NUMBERS". Only the requested lines are parsed, because others may contain dates.
class CalibrationFile {
 public:
  explicit CalibrationFile(const std::filesystem::path& path) : path_(path), lines_(read_lines(path, ":")) {}

  bool contains(const std::string& name) const { return find_line(name, 0) < lines_.size(); }

  std::vector<double> read_numbers(const std::string& name, std::size_t count) const {
    const std::size_t index = find_line(name, 0);
    if (index == lines_.size()) {
      throw make_file_error(path_, std::format("missing line '{}:' with {} numbers", name, count));
    }
    if (const std::size_t duplicate_index = find_line(name, index + 1); duplicate_index < lines_.size()) {
      throw make_line_error(path_, lines_[duplicate_index],
                            std::format("duplicate key {}, first defined on line {}", name, lines_[index].number));
    }
    return parse_numbers(path_, lines_[index], 1, count, name);
  }

 private:
  std::size_t find_line(const std::string& name, std::size_t line_index) const {
    while (line_index < lines_.size() && to_lower_case(lines_[line_index].tokens.front()) != to_lower_case(name))
      ++line_index;
    return line_index;
  }

  std::filesystem::path path_;
  std::vector<TextLine> lines_;
};

/// Returns the 3 x 4 transform from the lidar frame to the rectified frame of camera 0, in row-major order.
std::vector<double> read_lidar_to_rectified(const CalibrationFile& calibration) {
  if (calibration.contains("Tr") || !calibration.contains("Tr_velo_to_cam")) return calibration.read_numbers("Tr", 12);
  const std::vector<double> rectification = calibration.read_numbers("R0_rect", 9);
  const std::vector<double> unrectified = calibration.read_numbers("Tr_velo_to_cam", 12);
  std::vector<double> product(12);
  for (std::size_t i = 0; i < product.size(); ++i) {
    for (std::size_t k = 0; k < 3; ++k) product[i] += rectification[i / 4 * 3 + k] * unrectified[4 * k + i % 4];
  }
  return product;
}

}  // namespace

Camera read_kitti_camera(const std::filesystem::path& path, int camera_number) {
  const CalibrationFile calibration(path);
  const std::string name = std::format("P{}", camera_number);
  const std::vector<double> p = calibration.read_numbers(name, 12);
  if (!(p[0] > 0 && p[5] > 0) || p[1] != 0 || p[4] != 0 || p[8] != 0 || p[9] != 0 || p[10] != 1) {
    throw make_file_error(path, name + " is not the projection of a rectified camera: fx 0 cx tx 0 fy cy ty 0 0 1 tz");
  }

  // P = K [I | t], where t is this camera's offset from camera 0.
  std::vector<double> transform = read_lidar_to_rectified(calibration);
  transform[3] += (p[3] - p[2] * p[11]) / p[0];
  transform[7] += (p[7] - p[6] * p[11]) / p[5];
  transform[11] += p[11];

  Camera camera;
  camera.fx = static_cast<float>(p[0]);
  camera.fy = static_cast<float>(p[5]);
  camera.cx = static_cast<float>(p[2]);
  camera.cy = static_cast<float>(p[6]);
  for (std::size_t i = 0; i < transform.size(); ++i) {
    camera.T_camera_lidar.rows[i / 4][i % 4] = static_cast<float>(transform[i]);
  }
  return camera;
}

std::vector<double> read_kitti_tr(const std::filesystem::path& path) {
  const CalibrationFile calibration(path);
  return calibration.contains("Tr") || calibration.contains("Tr_velo_to_cam") ? read_lidar_to_rectified(calibration)
                                                                              : std::vector<double>{};
}

std::string format_kitti_calibration(const Camera& camera) {
  const auto& rows = camera.T_camera_lidar.rows;
  return std::format("P2: {} 0 {} 0 0 {} {} 0 0 0 1 0\nTr: {} {} {}\n", format_value(camera.fx),
                     format_value(camera.cx), format_value(camera.fy), format_value(camera.cy), join(rows[0], " "),
                     join(rows[1], " "), join(rows[2], " "));
}

}  // namespace tussock::io
