// Access to the real data in the directory that TUSSOCK_DATA names.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// Ends the current test if TUSSOCK_DATA is not set: as a failure if TUSSOCK_REQUIRE_DATA is 1, otherwise as skipped.
#define REQUIRE_REAL_DATA()                                                                   \
  do {                                                                                        \
    if (tussock::test::get_data_directory().empty()) {                                        \
      if (tussock::test::is_real_data_required()) {                                           \
        GTEST_FAIL() << "TUSSOCK_REQUIRE_DATA is 1, but TUSSOCK_DATA is not set";             \
      }                                                                                       \
      GTEST_SKIP() << "set TUSSOCK_DATA to the data directory to run this test on real data"; \
    }                                                                                         \
  } while (false)

namespace tussock::test {

/// The sequences that the tests use, as DATA_SET/NAME. test/baselines.txt is measured on exactly these, so other data
/// in the directory changes no test. All have labels; those of `surfaces` hold images and masks, the others scans.
inline constexpr auto kSelectedSequences = std::to_array<std::string_view>({
    "beams32/nuscenes-a",
    "kitti/00",
    "kitti/00-lidar-only",
    "kitti/01",
    "kitti/03",
    "kitti/04",
    "kitti/06",
    "kitti/07",
    "kitti/10",
    "livox-park/00",
    "livox-park/01",
    "livox-park/02",
    "livox-park/03",
    "orchard/00",
    "orchard/01",
    "orchard/02",
    "orchard/03",
    "orchard/04",
    "orchard/05",
    "rellis/field",
    "surfaces/kth-asphalt",
    "surfaces/kth-cobble",
    "surfaces/kth-setts-a",
    "surfaces/kth-setts-b",
    "surfaces/rtk-asphalt",
    "surfaces/rtk-paved",
    "surfaces/rtk-unpaved",
    "surfaces/rugd",
    "surfaces/ycor",
});

/// The selected data sets of lidar scans that have baselines. `livox-park` and `orchard` are for evaluation only.
inline constexpr auto kLidarDataSets = std::to_array<std::string_view>({"beams32", "kitti", "rellis"});

/// Returns an absolute path, or an empty one if TUSSOCK_DATA is unset or empty.
inline std::filesystem::path get_data_directory() {
  const char* directory = std::getenv("TUSSOCK_DATA");
  return directory == nullptr || *directory == '\0' ? std::filesystem::path() : std::filesystem::absolute(directory);
}

inline bool is_real_data_required() {
  const char* value = std::getenv("TUSSOCK_REQUIRE_DATA");
  return value != nullptr && std::string_view(value) == "1";
}

/// Returns the absolute paths of the selected sequences of `data_set`, sorted. Throws if one of them is missing.
inline std::vector<std::filesystem::path> list_sequences(std::string_view data_set) {
  std::vector<std::filesystem::path> sequences;
  for (const std::string_view name : kSelectedSequences) {
    if (name.substr(0, name.find('/')) != data_set) continue;
    const std::filesystem::path& path = sequences.emplace_back(get_data_directory() / name);
    if (!std::filesystem::is_directory(path)) throw std::runtime_error("missing sequence " + path.string());
  }
  if (sequences.empty()) throw std::invalid_argument("kSelectedSequences has no data set " + std::string(data_set));
  return sequences;
}

/// Returns the selected sequences of all of `kLidarDataSets`.
inline std::vector<std::filesystem::path> list_lidar_sequences() {
  std::vector<std::filesystem::path> sequences;
  for (const std::string_view data_set : kLidarDataSets) {
    for (const std::filesystem::path& path : list_sequences(data_set)) sequences.push_back(path);
  }
  return sequences;
}

/// Returns the absolute paths of the files in `directory`, sorted. A relative `directory` is in the data directory.
/// Throws if there are none.
inline std::vector<std::filesystem::path> list_files(const std::filesystem::path& directory) {
  const std::filesystem::path path = get_data_directory() / directory;
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(path), {});
  if (files.empty()) throw std::runtime_error("no files in " + path.string());
  std::ranges::sort(files);
  return files;
}

/// Reads a binary file as an array of `T`. A relative `file` is in the data directory.
template <class T>
std::vector<T> read_data(const std::filesystem::path& file) {
  const std::filesystem::path path = get_data_directory() / file;
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size() * sizeof(T)));
  return values;
}

}  // namespace tussock::test
