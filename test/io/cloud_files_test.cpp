// Parsing PCD and PLY files.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <liblzf/lzf.h>

#include "io/pcd_writer.h"
#include "io/scan_list.h"
#include "io/scan_parsers.h"
#include "io/sequence.h"
#include "support/capture_error.h"
#include "support/real_data.h"
#include "support/temporary_directory.h"
#include "tussock/pipeline.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;
using CloudFiles = TemporaryDirectoryTest;
using Floats = std::vector<float>;

io::Scan parse_cloud(const std::string& bytes) {
  io::Scan scan;
  (bytes.find("ply") < 4 ? io::parse_ply : io::parse_pcd)(bytes, scan);
  return scan;
}

void expect_parse_error(const std::string& bytes, const char* expected_message) {
  EXPECT_PRED_FORMAT2(IsSubstring, expected_message, capture_error([&] { parse_cloud(bytes); }));
}

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t position = 0; (position = text.find(from, position)) != std::string::npos; position += to.size()) {
    text.replace(position, from.size(), to);
  }
  return text;
}

/// Returns a header for two points in two rows, with padding and with fields of mixed types in an unusual order.
std::string make_mixed_pcd(const std::string& data) {
  return "# .PCD v0.7\nVERSION 0.7\nFIELDS ring z _ Intensity x y t\nSIZE 2 8 1 1 4 2 4\nTYPE U F U U F I U\n"
         "COUNT 1 1 3 1 1 1 1\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA " +
         data;
}

std::vector<std::string> make_mixed_columns() {
  return {to_bytes<std::uint16_t>({300, 7}),
          to_bytes<double>({-0.5, 8}),
          "padPAD",
          "\xFF\x01",
          to_bytes<float>({1.5F, 4}),
          to_bytes<std::int16_t>({-2, 6}),
          to_bytes<std::uint32_t>({31250000, 62500000})};
}

std::string make_ascii_pcd() {
  return make_mixed_pcd("ascii\n300 -0.5 0 0 0 255 1.5 -2 31250000\n7 8e0 0 0 0 1 +4 6 62500000\n");
}

std::string make_binary_pcd() {
  std::string row_count;
  for (const int point : {0, 1}) {
    for (const std::string& column : make_mixed_columns()) {
      row_count += column.substr(point * column.size() / 2, column.size() / 2);
    }
  }
  return make_mixed_pcd("binary\n" + row_count);
}

std::string make_compressed_pcd() {
  std::string columns;
  for (const std::string& column : make_mixed_columns()) columns += column;
  const auto size = static_cast<std::uint32_t>(columns.size());
  std::string compressed(2 * columns.size(), '\0');
  const std::uint32_t compressed_size = lzf_compress(columns.data(), size, compressed.data(), 2 * size);
  return make_mixed_pcd("binary_compressed\n" + to_bytes<std::uint32_t>({compressed_size, size}) +
                        compressed.substr(0, compressed_size));
}

Floats get_expected_pcd_values() { return {1.5F, -2, -0.5F, 255, 300, 0.03125F, 4, 6, 8, 1, 7, 0.0625F}; }

std::string make_ply(const std::string& format, const std::string& body) {
  return "ply\nformat " + format +
         " 1.0\ncomment made # here\nelement camera 1\nproperty short focus\n"
         "element vertex 1\nproperty double y\nproperty float32 x\nproperty char z\nproperty ushort scalar_Intensity\n"
         "element face 0\nproperty list uchar int vertex_indices\nend_header\n" +
         body;
}

std::string make_binary_ply(bool big_endian) {
  std::string body;
  for (std::string value : {to_bytes<std::int16_t>({9}), to_bytes<double>({2.5}), to_bytes<float>({1}),
                            to_bytes<std::int8_t>({-3}), to_bytes<std::uint16_t>({258})}) {
    if (big_endian) std::ranges::reverse(value);
    body += value;
  }
  return make_ply(big_endian ? "binary_big_endian" : "binary_little_endian", body);
}

TEST(Pcd, FindsFieldsByNameInEveryEncoding) {
  for (const std::string& bytes :
       {make_ascii_pcd(), make_binary_pcd(), make_compressed_pcd(), make_binary_pcd() + std::string(99, '\0')}) {
    const io::Scan scan = parse_cloud(bytes);
    EXPECT_EQ(scan.values, get_expected_pcd_values());
    EXPECT_EQ(scan.view().ring.offset_bytes, 16U);
    EXPECT_EQ(scan.view().time.offset_bytes, 20U);
  }
}

TEST(Ply, FindsVerticesInEveryEncoding) {
  for (const std::string& bytes :
       {make_ply("ascii", "9\n2.5 1 -3 258"), make_binary_ply(false), make_binary_ply(true)}) {
    EXPECT_EQ(parse_cloud(bytes).values, (Floats{1, 2.5F, -3, 258}));
  }
}

TEST(CloudText, IgnoresByteOrderMarksNewlinesAndComments) {
  for (const std::string& original : {make_ascii_pcd(), make_ply("ascii", "9\n2.5 1 -3 258\n")}) {
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + original, replace_all(original, "\n", "\r\n"), replace_all(original, "\n", "\r"),
          replace_all(original, " ", " \t"), replace_all(original, "\n", " # note\n\n# more\n ")}) {
      EXPECT_EQ(parse_cloud(variant).values, parse_cloud(original).values) << variant;
    }
  }
}

TEST(CloudText, ParsesNan) {
  EXPECT_TRUE(std::isnan(parse_cloud("FIELDS x y z\nPOINTS 1\nDATA ascii\nnan NaN -nan").values[2]));
}

TEST(Pcd, ConvertsTimesToSecondsRelativeToTheScan) {
  const auto parse_times = [](const std::string& first, const std::string& second) {
    const Floats values =
        parse_cloud("FIELDS x y z timestamp\nPOINTS 3\nDATA ascii\n0 0 0 0\n1 1 1 " + first + "\n1 1 1 " + second)
            .values;
    return Floats{values[4], values[9], values[14]};
  };
  EXPECT_EQ(parse_times("-0.0625", "0.03125"), (Floats{0, -0.0625F, 0.03125F}));
  EXPECT_EQ(parse_times("31.25", "62.5"), (Floats{0, 0.03125F, 0.0625F}));
  EXPECT_EQ(parse_times("31250", "62500"), (Floats{0, 0.03125F, 0.0625F}));
  EXPECT_EQ(parse_times("0.5", "0.5"), (Floats{0, 0, 0}));
  EXPECT_EQ(parse_times("1631322303.5", "1631322303.5625"), (Floats{0, 0, 0.0625F}));
  EXPECT_NEAR(parse_times("1631322303500000000", "1631322303562500000")[2], 0.0625, 1e-6);
}

TEST_F(CloudFiles, AbsolutePointTimesCountFromTheTimeOfTheFrame) {
  io::FrameFiles files;
  files.scan = "a.pcd";
  files.time_s = 1631322303.5625;
  write_test_file("a.pcd", "FIELDS x y z t\nPOINTS 2\nDATA ascii\n1 1 1 1631322303.5\n1 1 1 1631322303.5625");
  io::FrameData frame;
  io::read_frame(files, {}, frame);
  EXPECT_EQ(frame.scan.values, (Floats{1, 1, 1, 0, -0.0625F, 1, 1, 1, 0, 0}));
}

TEST(CloudBytes, RejectsEveryTruncation) {
  for (const std::string& complete : {make_binary_pcd(), make_compressed_pcd(), make_binary_ply(false)}) {
    for (std::size_t size = 0; size < complete.size(); ++size) {
      EXPECT_THROW(parse_cloud(complete.substr(0, size)), Error) << size;
    }
  }
}

TEST(CloudBytes, RejectsAnOversizedHeaderWithoutAllocating) {
  const auto inflate_point_count = [](const std::string& pcd) {
    return replace_all(replace_all(pcd, "HEIGHT 2", "HEIGHT 16000000"), "POINTS 2", "POINTS 16000000");
  };
  const std::string oversized_pcd =
      make_mixed_pcd("binary_compressed\n" + to_bytes<std::uint32_t>({4, 24 * 16000000}) + "abcd");
  for (const std::string& bytes : {make_ascii_pcd(), make_binary_pcd(), make_compressed_pcd(), oversized_pcd}) {
    io::Scan scan;
    EXPECT_THROW(io::parse_pcd(inflate_point_count(bytes), scan), Error);
    EXPECT_EQ(scan.values.capacity(), 0U);
  }
  expect_parse_error(inflate_point_count(oversized_pcd), "are inconsistent with the 384000000 bytes of points");
  expect_parse_error(replace_all(make_binary_ply(false), "vertex 1", "vertex 99999999999"),
                     "exceeds the limit of 16777216");
  expect_parse_error(replace_all(make_binary_ply(false), "camera 1", "camera 9223372036854775808"), "truncated file");
}

TEST(CloudBytes, ErrorMessagesStateTheCause) {
  const std::string pcd = make_ascii_pcd();
  expect_parse_error(replace_all(pcd, " x ", " u "), "points must have x, y and z");
  expect_parse_error(replace_all(pcd, "1.5", "1,5"), "line 12: '1,5' is not a number");
  expect_parse_error(replace_all(pcd, " 1.5", ""), "line 12: a point has 8 values, expected 9");
  expect_parse_error(replace_all(pcd, "SIZE 2 8", "SIZE 2 3"), "unsupported type 'F' with size 3");
  expect_parse_error(replace_all(pcd, "SIZE 2", "SIZE"), "SIZE has 6 entries for 7 fields");
  expect_parse_error(replace_all(pcd, "POINTS 2", "POINTS 3"), "WIDTH x HEIGHT is 2");
  expect_parse_error(replace_all(pcd, "POINTS 2", "POINTS -2"), "'-2' is not a non-negative integer");
  expect_parse_error(pcd + "1 1 1 1 1 1 1 1 1\n", "more points than the header declares");
  expect_parse_error(make_binary_pcd() + std::string(24, 'x'), "more points than the header declares");
  expect_parse_error(replace_all(pcd, "ring", std::string("ring") + '\0'), "'ring?' contains a null byte");
  expect_parse_error(make_ply("ebcdic", ""), "the format is 'ebcdic'");
}

TEST_F(CloudFiles, WrittenPcdRoundTripsForFloatAndDoubleInput) {
  constexpr std::size_t kPointCount = 40000;  // More than one block of the writer.
  io::Scan scan{Floats(4 * kPointCount)};
  std::iota(scan.values.begin(), scan.values.end(), 0.0F);
  const std::vector<Label> labels(kPointCount, Label::kGround);
  ResultArrays results;
  results.label = {labels.data(), kPointCount};
  results.score = {scan.values.data(), kPointCount};
  io::write_pcd("floats.pcd", scan.view(), results);
  EXPECT_EQ(parse_cloud(io::read_text("floats.pcd")).values, scan.values);

  const std::vector<double> doubles(scan.values.begin(), scan.values.end());
  CloudView cloud = scan.view();
  cloud.data = doubles.data();
  cloud.stride_bytes *= 2;
  for (Field* field : {&cloud.x, &cloud.y, &cloud.z, &cloud.intensity}) {
    *field = {FieldType::kFloat64, 2 * field->offset_bytes};
  }
  io::write_pcd("doubles.pcd", cloud, results);
  EXPECT_TRUE(io::read_text("doubles.pcd") == io::read_text("floats.pcd"));
}

TEST_F(CloudFiles, ListsEveryExtensionAndSkipsCopies) {
  write_test_file("in/a.PCD", make_ascii_pcd());
  write_test_file("in/b.Ply", make_binary_ply(false));
  io::write_pcd("in/b.pcd", {}, {});
  write_test_file("in/c.bin", to_bytes<float>({5, 6, 7, 8}));
  write_test_file("in/c.pcd", make_ascii_pcd());
  Floats first_x;
  io::Scan scan;
  for (const io::ScanFile& file : io::list_scans("in")) {
    io::read_scan(file.path, scan);
    first_x.push_back(scan.point(0)[0]);
  }
  EXPECT_EQ(first_x, (Floats{1.5F, 1, 5}));
  EXPECT_EQ(scan.size(), 1U);
}

TEST(RealClouds, AreLabelledWithTheDefaultConfig) {
  REQUIRE_REAL_DATA();
  struct RealCloudCase {
    const char* name;
    std::size_t point_count;
    std::size_t row_count;
    float height_m;
    bool is_in_vehicle_frame = false;
  };
  for (const RealCloudCase& cloud :
       {RealCloudCase{"compressed_organised_128.pcd", 240000, 128, 1.8F, true},
        RealCloudCase{"compressed_unorganised.pcd", 85546, 64, 2.05F}, RealCloudCase{"hdl32e.pcd", 69088, 32, 2},
        RealCloudCase{"hdl32e.ply", 69792, 32, 2}, RealCloudCase{"vlp32c.pcd", 26216, 32, 0.27F},
        RealCloudCase{"nuscenes_hdl32e.pcd.bin", 34688, 32, 1.84F}}) {
    SCOPED_TRACE(cloud.name);
    io::Scan scan;
    io::read_scan(get_data_directory() / "formats" / cloud.name, scan);
    Pipeline pipeline{Config{}};
    const Result& result = pipeline.process({scan.view()});
    EXPECT_EQ(result.label.size(), cloud.point_count);
    EXPECT_EQ(result.beams.elevations_deg.size(), cloud.row_count);
    EXPECT_NEAR(result.lidar_height_m.value_or(0), cloud.height_m, 0.1);
    EXPECT_EQ(result.found_mounting.has_value(), cloud.is_in_vehicle_frame);
  }
}

}  // namespace
}  // namespace tussock::test
