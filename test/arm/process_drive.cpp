// Processes the frames of tussock_simulate_drive with each method, and writes each result array to a file, so that
// `diff` can compare two processors. It is C++20 and uses only the public API, so a robot's GCC can compile it.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "arm/drive_file.h"
#include "tussock/pipeline.h"

namespace tussock::test {
namespace {

namespace fs = std::filesystem;

struct StoredFrame {
  FrameHeader header;
  std::vector<char> point_bytes;
  std::vector<char> pixel_bytes;
};

std::vector<char> read_bytes(std::ifstream& file, std::size_t byte_count) {
  std::vector<char> bytes(byte_count);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(byte_count))) {
    throw std::runtime_error("the drive file ends inside an array of " + std::to_string(byte_count) + " bytes");
  }
  return bytes;
}

std::vector<StoredFrame> read_drive(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<StoredFrame> frames;
  for (FrameHeader header; file.read(reinterpret_cast<char*>(&header), sizeof header);) {
    frames.push_back({header, read_bytes(file, bytes_of(header.cloud)), read_bytes(file, bytes_of(header.image))});
  }
  if (frames.empty()) throw std::runtime_error(path.string() + " is missing or has no frames");
  return frames;
}

Frame make_frame(const StoredFrame& stored) {
  Frame frame{stored.header.cloud, {stored.header.image}, stored.header.T_world_robot, stored.header.time_s};
  frame.cloud.data = stored.point_bytes.data();
  frame.images[0].data = stored.pixel_bytes.data();
  return frame;
}

template <class Array>
void write_array(const fs::path& path, const Array& array) {
  if (array.empty()) throw std::runtime_error("the array for " + path.string() + " is empty");
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(array.data()), array.size() * sizeof(array[0]));
  file.close();
}

void write_result(const fs::path& directory, const Result& result) {
  fs::create_directories(directory);
  write_array(directory / "label", result.label);
  write_array(directory / "score", result.score);
  write_array(directory / "terrain", result.terrain);
  write_array(directory / "grid.terrain", result.terrain_grid.terrain);
  write_array(directory / "grid.confidence", result.terrain_grid.confidence);
  write_array(directory / "grid.obstacle", result.terrain_grid.obstacle);
  write_array(directory / "map.cost", result.map.cost);
  write_array(directory / "map.ground_z_m", result.map.ground_z_m);
  write_array(directory / "map.slope_deg", result.map.slope_deg);
  write_array(directory / "map.step_cm", result.map.step_cm);
  write_array(directory / "map.solid", result.map.solid);
  write_array(directory / "map.foliage_height_cm", result.map.foliage_height_cm);
  write_array(directory / "map.terrain", result.map.terrain);
  write_array(directory / "map.confidence", result.map.confidence);
  write_array(directory / "map.age_s", result.map.age_s);
  write_array(directory / "map.moving", result.map.moving);
  write_array(directory / "map.T_map_world", std::array{result.map.T_map_world});
  if (result.pose_correction) write_array(directory / "pose_correction", std::array{*result.pose_correction});
}

/// Rejects a result without content, on which two processors would agree trivially.
void check_result_has_content(const Result& result) {
  if (result.status != Status::kOk || result.cameras[0] != CameraStatus::kOk) {
    throw std::runtime_error("the lidar or camera status of the last frame is not ok");
  }
  const Span<std::int8_t> cost = result.map.cost;
  if (result.map_status != MapStatus::kUpdated || std::none_of(cost.begin(), cost.end(), is_free) ||
      std::count(cost.begin(), cost.end(), kLethalCost) == 0) {
    throw std::runtime_error("the last map was not updated, or has no free cell or no lethal cell");
  }
}

void process_drive(const std::vector<StoredFrame>& frames, const fs::path& output_directory) {
  for (const auto& [method, name] : {std::pair{Method::kLearned, "learned"}, std::pair{Method::kPaper, "paper"},
                                     std::pair{Method::kScatter, "scatter"}}) {
    Config config;
    config.backend = Backend::kCpu;
    config.threads = 2;
    config.obstacles.method = method;
    config.cameras = {frames.front().header.camera};
    Pipeline pipeline(config);
    for (std::size_t index = 0; index < frames.size(); ++index) {
      const Result& result = pipeline.process(make_frame(frames[index]));
      write_result(output_directory / name / std::to_string(index), result);
      if (index + 1 == frames.size()) check_result_has_content(result);
    }
    std::cout << name << ": " << frames.size() << " frames on " << pipeline.backend_description() << '\n';
  }
}

}  // namespace
}  // namespace tussock::test

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: tussock_process_drive DRIVE_FILE OUTPUT_DIRECTORY");
  tussock::test::process_drive(tussock::test::read_drive(argv[1]), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
