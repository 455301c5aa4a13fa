// Stands in for a lidar driver in the examples.
#pragma once

#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

/// Reads a scan in KITTI's format: x, y, z and intensity as floats, for each point.
inline std::vector<float> read_scan(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::vector<float> values;
  for (float value = 0; file.read(reinterpret_cast<char*>(&value), sizeof value);) values.push_back(value);
  return values;
}
