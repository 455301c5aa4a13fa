// Labels one scan in KITTI's format (x, y, z and intensity as floats) with the default configuration.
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
  std::vector<float> values;
  for (float value = 0; file.read(reinterpret_cast<char*>(&value), sizeof value);) values.push_back(value);
  const float* points = values.data();
  const std::size_t count = values.size() / 4;

  tussock::Pipeline pipeline;  // The beams and the lidar's height are inferred.
  const tussock::Result& result = pipeline.process({tussock::CloudView::xyzi(points, count)});
  if (result.status != tussock::Status::kOk) {
    std::fprintf(stderr, "%s\n", tussock::describe(result.status));
    return 1;
  }

  int solid_count = 0;
  for (const tussock::Label label : result.label) solid_count += tussock::is_obstacle(label) ? 1 : 0;
  std::printf("%zu beams: %d of %zu points are solid\n", result.beams.elevations_deg.size(), solid_count, count);
} catch (const tussock::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
