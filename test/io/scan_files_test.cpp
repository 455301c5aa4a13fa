// Listing and reading scans and point labels.
#include <algorithm>
#include <format>
#include <random>

#include <Eigen/Geometry>

#include "io/point_labels.h"
#include "io/scan.h"
#include "io/scan_list.h"
#include "support/capture_error.h"
#include "support/scan_files.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;
using ScanFiles = TemporaryDirectoryTest;

io::Scan load_scan(const fs::path& path) {
  io::Scan scan;
  io::read_scan(path, scan);
  return scan;
}

std::string get_scan_error(const fs::path& path) {
  return capture_error([&] { load_scan(path); });
}

std::vector<std::string> list_scan_stems(const fs::path& input) {
  std::vector<std::string> stems;
  for (const io::ScanFile& file : io::list_scans(input)) stems.push_back(file.stem);
  return stems;
}

/// Returns 2,000 points, so that the file size is valid for both four and five floats per point.
std::vector<float> make_point_values(bool has_ring) {
  std::vector<float> values;
  for (int i = 0; i < 2000; ++i) {
    values.insert(values.end(), {1.5F + static_cast<float>(i), -2.25F, 0.5F, 0.75F});
    if (has_ring) values.push_back(static_cast<float>(i % 32));
  }
  return values;
}

TEST_F(ScanFiles, KittiPointsHaveFourFloats) {
  write_test_file("a.BIN", to_bytes(make_point_values(false)));
  const io::Scan scan = load_scan("a.BIN");
  EXPECT_EQ(scan.values, make_point_values(false));
  EXPECT_EQ(scan.view().size, 2000U);
  EXPECT_EQ(scan.view().ring.type, FieldType::kAbsent);
}

TEST_F(ScanFiles, NuScenesPointsHaveARing) {
  write_test_file("a.PCD.bin", to_bytes(make_point_values(true)));
  const io::Scan scan = load_scan("a.PCD.bin");
  EXPECT_EQ(scan.view().size, 2000U);
  EXPECT_EQ(scan.view().stride_bytes, 20U);
  EXPECT_EQ(scan.view().ring.offset_bytes, 16U);
  EXPECT_EQ(scan.point(33)[4], 1);
  EXPECT_EQ(io::get_scan_stem("a.PCD.bin"), "a");
}

TEST_F(ScanFiles, RejectsALayoutThatContradictsTheExtension) {
  write_test_file("five.bin", to_bytes(make_point_values(true)));
  write_test_file("four.pcd.bin", to_bytes(make_point_values(false)));
  EXPECT_PRED_FORMAT2(IsSubstring, "use the extension .pcd.bin", get_scan_error("five.bin"));
  EXPECT_PRED_FORMAT2(IsSubstring, "not a ring index", get_scan_error("four.pcd.bin"));
}

/// Returns the first `field_count` of x, y, z, intensity and three constants, for each of `points`.
template <class Value>
std::string pack_point_fields(const std::vector<sim::Point>& points, std::size_t field_count) {
  std::vector<Value> values;
  for (const sim::Point& point : points) {
    const std::array<Value, 7> fields{point.x, point.y, point.z, point.intensity, 0.25F, 0.5F, 1};
    values.insert(values.end(), fields.begin(), fields.begin() + field_count);
  }
  return to_bytes(values);
}

TEST_F(ScanFiles, NamesTheLayoutOfABinFileThatDoesNotHaveFourFloats) {
  std::vector<sim::Point> points = get_demo_scan().points;
  for (const std::size_t point_count : {8000, 7999}) {  // The file size is a multiple of 16 bytes, and then is not.
    points.resize(point_count);
    for (const std::size_t field_count : {3, 5, 6, 7}) {
      write_test_file("a.bin", pack_point_fields<float>(points, field_count));
      EXPECT_PRED_FORMAT2(IsSubstring, std::format("appear to have {} floats", field_count), get_scan_error("a.bin"));
    }
    for (const std::size_t field_count : {3, 4}) {
      write_test_file("a.bin", pack_point_fields<double>(points, field_count));
      EXPECT_PRED_FORMAT2(IsSubstring, "64-bit doubles", get_scan_error("a.bin"));
    }
    write_test_file("a.bin", pack_point_fields<float>(points, 4));
    EXPECT_EQ(load_scan("a.bin").size(), point_count);
    std::ranges::shuffle(points, std::mt19937(point_count));
  }
}

TEST_F(ScanFiles, DetectsDoublesWhoseLowHalvesAreZero) {
  const std::vector<float> values = make_point_values(false);
  write_test_file("a.bin", to_bytes(std::vector<double>(values.begin(), values.end())));
  EXPECT_PRED_FORMAT2(IsSubstring, "64-bit doubles", get_scan_error("a.bin"));
}

/// Writes the demo scan and one no-return as a.pcd, with `Value` coordinates that are transformed by `T_cloud_lidar`.
template <class Value>
void write_transformed_pcd(const Eigen::Isometry3d& T_cloud_lidar, const Eigen::Isometry3d& viewpoint) {
  std::vector<Value> values;
  for (const sim::Point& point : get_demo_scan().points) {
    values.append_range((T_cloud_lidar * Eigen::Vector3d(point.x, point.y, point.z)).cast<Value>().eval());
  }
  values.resize(values.size() + 3);
  const Eigen::Vector3d position_m = viewpoint.translation();
  const Eigen::Quaterniond rotation(viewpoint.linear());
  write_test_file("a.pcd", std::format("FIELDS x y z\nSIZE {0} {0} {0}\nTYPE F F F\nVIEWPOINT {1} {2} {3} {4} {5} {6} "
                                       "{7}\nPOINTS {8}\nDATA binary\n",
                                       sizeof(Value), position_m.x(), position_m.y(), position_m.z(), rotation.w(),
                                       rotation.x(), rotation.y(), rotation.z(), values.size() / 3) +
                               to_bytes(values));
}

void expect_demo_scan_in_lidar_frame(const fs::path& path) {
  const io::Scan scan = load_scan(path);
  const std::vector<sim::Point>& points = get_demo_scan().points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Eigen::Vector3f expected_m(points[i].x, points[i].y, points[i].z);
    ASSERT_LT((Eigen::Vector3f::Map(scan.point(i)) - expected_m).norm(), 1e-4) << i;
  }
  EXPECT_TRUE(Eigen::Vector3f::Map(scan.point(points.size())).isZero(0));
}

Eigen::Isometry3d make_tilted_pose(const Eigen::Vector3d& position_m) {
  return Eigen::Translation3d(position_m) * Eigen::AngleAxisd(2, Eigen::Vector3d(0.1, 0, 1).normalized());
}

TEST_F(ScanFiles, ViewpointMovesPointsIntoTheLidarFrameUnlessTheyAreInIt) {
  for (const Eigen::Vector3d& position_m :
       {Eigen::Vector3d(512345.6, 5412345.7, 312.5), {30, -20, 2}, {0.5, 0, 1.5}, {0, 0, 0}}) {
    SCOPED_TRACE(position_m.x());
    const Eigen::Isometry3d viewpoint = make_tilted_pose(position_m);
    write_transformed_pcd<double>(viewpoint, viewpoint);
    expect_demo_scan_in_lidar_frame("a.pcd");
    write_transformed_pcd<float>(Eigen::Isometry3d::Identity(), viewpoint);
    expect_demo_scan_in_lidar_frame("a.pcd");
  }
}

TEST_F(ScanFiles, NamesTheCauseOfUnusableWorldCoordinates) {
  const Eigen::Isometry3d T_utm_lidar = make_tilted_pose({512345.6, 5412345.7, 312.5});
  write_transformed_pcd<float>(T_utm_lidar, T_utm_lidar);
  EXPECT_PRED_FORMAT2(IsSubstring, "lost their precision as 32-bit floats", get_scan_error("a.pcd"));
  for (const Eigen::Isometry3d& T_map_lidar : {T_utm_lidar, make_tilted_pose({120, -50, 3})}) {
    write_transformed_pcd<double>(T_map_lidar, Eigen::Isometry3d::Identity());
    EXPECT_PRED_FORMAT2(IsSubstring, "they are in a map or UTM frame", get_scan_error("a.pcd"));
  }
  write_test_file("a.pcd", "FIELDS x y z\nVIEWPOINT 0 0 0\nPOINTS 1\nDATA ascii\n1 2 3\n");
  EXPECT_PRED_FORMAT2(IsSubstring, "line 2: VIEWPOINT must be seven numbers", get_scan_error("a.pcd"));
}

TEST_F(ScanFiles, DoesNotDetectRingsInAnAllZeroScan) {
  write_test_file("zeros.bin", to_bytes(std::vector<float>(8000)));
  EXPECT_EQ(load_scan("zeros.bin").size(), 2000U);
}

TEST_F(ScanFiles, ErrorMessagesStateThePathAndCause) {
  write_test_file("empty.bin", "");
  write_test_file("truncated.bin", std::string(35, 'x'));
  write_test_file("notes.txt", std::string(32, 'x'));
  write_test_file("huge.bin", "");
  fs::resize_file("huge.bin", (kMaxPoints + 1) * 16);
  EXPECT_PRED_FORMAT2(IsSubstring, "missing.bin: cannot read the file", get_scan_error("missing.bin"));
  EXPECT_PRED_FORMAT2(IsSubstring, "empty.bin: the file is empty", get_scan_error("empty.bin"));
  EXPECT_PRED_FORMAT2(IsSubstring, "truncated.bin: file size 35 bytes is not a multiple of the point stride",
                      get_scan_error("truncated.bin"));
  EXPECT_PRED_FORMAT2(IsSubstring, "notes.txt: not a scan", get_scan_error("notes.txt"));
  EXPECT_PRED_FORMAT2(IsSubstring, "huge.bin: point count 16777217 exceeds the limit", get_scan_error("huge.bin"));
}

TEST_F(ScanFiles, ListsScansInNaturalOrder) {
  for (const char* name : {"10.bin", "9.BIN", "9.5.bin", "9.25.bin", "._9.bin", "notes.txt", "sub.bin/1.bin"}) {
    write_test_file(fs::path("sequence/velodyne") / name, "");
  }
  const std::vector<std::string> expected{"9.25", "9.5", "9", "10"};
  EXPECT_EQ(list_scan_stems("sequence/velodyne"), expected);
  EXPECT_EQ(list_scan_stems("sequence"), expected);
  EXPECT_EQ(list_scan_stems("sequence/velodyne/10.bin"), std::vector<std::string>{"10"});
}

TEST_F(ScanFiles, RejectsAnInputWithoutScans) {
  write_test_file("input/notes.txt", "");
  EXPECT_PRED_FORMAT2(IsSubstring, "input: no scans found", capture_error([] { io::list_scans("input"); }));
  EXPECT_PRED_FORMAT2(IsSubstring, "missing: cannot read the file", capture_error([] { io::list_scans("missing"); }));
}

TEST_F(ScanFiles, ReadsOneClassIdPerPointWithoutInstanceIds) {
  write_test_file("labels/a.label", to_bytes<std::uint32_t>({70, 0x50000 | 30}));
  const fs::path path = io::get_labels_path(".", {"velodyne/a.bin", "a"});
  EXPECT_EQ(io::read_class_ids(path, 2), (std::vector<std::uint16_t>{70, 30}));
  EXPECT_PRED_FORMAT2(IsSubstring, "a.label: file size is 8 bytes",
                      capture_error([&] { io::read_class_ids(path, 3); }));
}

}  // namespace
}  // namespace tussock::test
