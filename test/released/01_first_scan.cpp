// Labels one scan in KITTI's format, four floats a point, with no configuration.
#include <cstdio>
#include <fstream>
#include <vector>

#include <tussock/pipeline.h>

int main(int argc, char** argv) try {
  std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
  if (!file) {
    std::fprintf(stderr, "usage: %s SCAN.bin\n", argv[0]);
    return 2;
  }
  std::vector<float> floats;
  for (float value = 0; file.read(reinterpret_cast<char*>(&value), sizeof value);) floats.push_back(value);
  const float* points = floats.data();
  const std::size_t count = floats.size() / 4;

  tussock::Pipeline pipeline;  // The beams and the lidar's height are inferred.
  const tussock::Result& result = pipeline.process({tussock::CloudView::xyzi(points, count)});
  if (result.status != tussock::Status::kOk) {
    std::fprintf(stderr, "%s\n", tussock::describe(result.status));
    return 1;
  }

  int solid = 0;
  for (const tussock::Label label : result.label) solid += tussock::is_obstacle(label) ? 1 : 0;
  std::printf("%zu beams: %d of %zu points are solid\n", result.beams.elevations_deg.size(), solid, count);
} catch (const tussock::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
