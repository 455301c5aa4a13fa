// Simulated scans as input files for tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/scan.h"
#include "sim/scenes.h"
#include "support/temporary_directory.h"

namespace tussock::test {

/// Writes velodyne/STEM.bin and labels/STEM.label in `sequence_directory`.
inline void write_labelled_scan(const fs::path& sequence_directory, const std::string& stem, const sim::Scan& scan) {
  std::vector<float> values;
  std::vector<std::uint32_t> class_ids;
  for (const sim::Point& point : scan.points) {
    values.insert(values.end(), {point.x, point.y, point.z, point.intensity});
    class_ids.push_back(static_cast<std::uint32_t>(point.class_id));
  }
  write_test_file(sequence_directory / "velodyne" / (stem + ".bin"), to_bytes(values));
  write_test_file(sequence_directory / "labels" / (stem + ".label"), to_bytes(class_ids));
}

/// Returns a scan of the demo scene with 32 beams and 512 columns.
inline const sim::Scan& get_demo_scan() {
  static const sim::Scan scan = [] {
    const sim::Scene scene = sim::demo_scene();
    return sim::scan(scene, sim::make_uniform_lidar(32, 10, -25, 512), sim::pose_above(scene.ground));
  }();
  return scan;
}

}  // namespace tussock::test
