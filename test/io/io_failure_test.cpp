// Runs the `tussock` executable with oversized headers and files, file names that contain markup, a full disk and
// signals.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <format>
#include <numeric>

#include <nlohmann/json.hpp>

#include "io/config/config_reader.h"
#include "io/config_writer.h"
#include "io/image.h"
#include "support/run_program.h"
#include "support/scan_files.h"
#include "tussock/terrain_model.h"
#include "visualization/line_plot.h"

namespace tussock::test {
namespace {

class IoFailureTest : public TemporaryDirectoryTest {
 protected:
  void SetUp() override {
    TemporaryDirectoryTest::SetUp();
    write_labelled_scan("sequence", "0", get_demo_scan());
  }

  static void expect_failure(const ProgramResult& result, const std::string& message) {
    EXPECT_EQ(result.exit_code, 1) << message;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, message, result.standard_error);
  }

  /// Runs with 150 MB of memory and 10 s of CPU time. The limits are omitted under an emulator, which needs more.
  static ProgramResult run_with_resource_limits(const std::string& arguments) {
    const bool is_native = std::string_view(TUSSOCK_EMULATOR).empty();
    return run_tussock(arguments + " --backend cpu --threads 1", is_native ? "ulimit -d 150000; ulimit -t 10; " : "");
  }

  static ProgramResult run_with_full_disk(const std::string& arguments) {
    return run_tussock(arguments, "ulimit -f 2; ");
  }

  static std::string encode_big_endian(std::uint32_t value, int byte_count) {
    std::string text;
    while (byte_count-- > 0) text += static_cast<char>(value >> 8 * byte_count);
    return text;
  }

  static std::string make_png_with_declared_size(int side) {
    constexpr std::size_t kHeaderStart = 12;
    constexpr std::size_t kHeaderBytes = 17;
    const std::array<std::uint8_t, 3> pixel{};
    std::string png = io::encode_png(ImageView::packed(pixel.data(), 1, 1, PixelFormat::kRgb));
    png.replace(kHeaderStart + 4, 8, encode_big_endian(side, 4) + encode_big_endian(side, 4));
    const auto checksum = crc32(0, reinterpret_cast<const Bytef*>(&png[kHeaderStart]), kHeaderBytes);
    return png.replace(kHeaderStart + kHeaderBytes, 4, encode_big_endian(checksum, 4));
  }

  static std::string make_jpeg_with_declared_size(int side) {
    using namespace std::string_literals;
    return "\xFF\xD8\xFF\xC0\0\x0B\x08"s + encode_big_endian(side, 2) + encode_big_endian(side, 2) +
           "\1\1\x11\0\xFF\xDA\0\x08\1\1\0\0\x3F\0\0\0\xFF\xD9"s;
  }
};

TEST_F(IoFailureTest, RejectsOversizedHeadersWithinResourceLimits) {
  const std::string pcd = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 16000000\nDATA ";
  const std::string ply = "element vertex 16000000\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  for (const auto& [name, bytes, message] : std::vector<std::array<std::string, 3>>{
           {"a.png", make_png_with_declared_size(16000), "image size 16000 x 16000 is out of range"},
           {"a.png", make_png_with_declared_size(8000), "truncated file"},
           {"a.jpg", make_jpeg_with_declared_size(60000), "image size 60000 x 60000 is out of range"},
           {"a.jpg", make_jpeg_with_declared_size(8000), "truncated file"},
           {"a.pcd", pcd + "ascii\n1 2 3\n", "truncated file"},
           {"a.pcd", pcd + "binary\n123456789012", "truncated file"},
           {"a.ply", "ply\nformat binary_little_endian 1.0\n" + ply + "123456789012", "truncated file"}}) {
    write_test_file(name, bytes);
    expect_failure(run_with_resource_limits("run --out out " + name), std::string(name).append(": ").append(message));
  }
}

TEST_F(IoFailureTest, RejectsOversizedFilesWithoutReadingThem) {
  for (const auto& [name, arguments, message] : std::vector<std::array<std::string, 3>>{
           {"a.yaml", "config --config a.yaml", "exceeds the limit of 1 MiB"},
           {"a.yaml", "eval sequence --classes a.yaml", "exceeds the limit of 1 MiB"},
           {"a.model", "config --terrain-model a.model", "limit of 64 MiB"},
           {"a.png", "run a.png --out out", "exceeds the limit of 1024 MiB"},
           {"a.pcd", "run a.pcd --out out", "exceeds the limit of 2 GiB"},
           {"sequence/poses.txt", "run sequence --out out --no-pictures", "exceeds the limit of 256 MiB"}}) {
    write_test_file(name, "");
    fs::resize_file(name, std::uintmax_t{3} << 30);  // The file is sparse, so it uses no disk space.
    expect_failure(run_with_resource_limits(arguments), message);
  }
  expect_failure(run_tussock("config --config /dev/stdin", "yes '# more' | "), "exceeds the limit of 1 MiB");
}

TEST_F(IoFailureTest, RejectsYamlBombsWithinResourceLimits) {
  std::string exponential_aliases = "- &0 [1, 1]\n";
  for (int i = 1; i < 30; ++i) exponential_aliases += std::format("- &{0} [*{1}, *{1}]\n", i, i - 1);
  for (const auto& [yaml, message] :
       std::vector<std::array<std::string, 2>>{{exponential_aliases, "node count exceeds 250000"},
                                               {"lidar: &a [*a]", "a.yaml:1: recursive alias"},
                                               {std::string(9999, '['), "nesting depth exceeds 32"},
                                               {",", "a.yaml:1: not valid YAML at ','"},
                                               {"? " + std::string(900'000, 'k') + "\n: 1", "unknown setting"}}) {
    write_test_file("a.yaml", yaml);
    expect_failure(run_with_resource_limits("config --config a.yaml"), message);
  }
  EXPECT_EQ(io::parse_config("lidar: &a {yaw_deg: 9}\nmore_lidars: [*a]", "a.yaml").more_lidars.at(0).yaw_deg, 9);
}

TEST_F(IoFailureTest, EscapesMarkupAndControlCharactersInNames) {
  const std::string name = "<b>&\"': #\x1B[2J\n";
  std::uint8_t pixels[64 * 64];
  std::ranges::iota(pixels, 0);
  write_test_file("input/" + name + "\xFF.png", io::encode_png(ImageView::packed(pixels, 64, 64, PixelFormat::kGrey)));
  write_test_file("input/" + name + "empty.png", "");
  TerrainModel model;
  model.classes = {name, "\xFF"};
  write_test_file("markup.model", encode(model));
  const ProgramResult result = run_tussock("run input --out out --terrain-model markup.model");
  expect_failure(result, "empty.png: the file is empty");
  EXPECT_EQ(result.standard_error.find('\x1B'), std::string::npos);
  const auto summary = nlohmann::json::parse(io::read_text("out/summary.json"));
  EXPECT_EQ(summary.at("terrain_classes"), nlohmann::json({name, "\uFFFD"}));
  EXPECT_EQ(summary.at("frames").at(1).at("name"), name + "\uFFFD");
  EXPECT_TRUE(fs::exists("out/" + name + "\xFF.overlay.png"));

  Config config;
  config.robot.terrain_costs[name] = 3;
  EXPECT_EQ(io::parse_config(io::config_to_yaml(config), "a.yaml").robot.terrain_costs, config.robot.terrain_costs);
  visualization::LinePlot plot;
  plot.title = name + "\xFF";
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ">&#60;b&#62;&#38;\"': #?[2J?\?</text>", visualization::to_svg(plot));
}

TEST_F(IoFailureTest, FullDiskLeavesExistingFilesUnchanged) {
  write_test_file("sequence/poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0");
  std::vector<std::string> commands{"run sequence --out out", "eval sequence --out out",
                                    "train foliage sequence --out out/model"};
  if (TUSSOCK_TRAINING) commands.emplace_back("train obstacles sequence --simulated 0 --out out/model");
  const std::set<std::string> existing_files{"0.pcd",    "map.gif", "map.pgm",      "map.png",
                                             "map.yaml", "model",   "trade-off.svg"};
  for (const std::string& name : existing_files) write_test_file("out/" + name, "previous");
  for (const std::string& command : commands) {
    expect_failure(run_with_full_disk(command), "cannot write the file");
    fs::remove("out/summary.json");  // The summary may fit within the file size limit.
    EXPECT_EQ(list_file_names("out"), existing_files) << command;
    for (const std::string& name : existing_files) EXPECT_EQ(io::read_text("out/" + name), "previous") << name;
  }
  expect_failure(run_with_full_disk("simulate --out new --lidar vlp16"), "cannot write the file");
  EXPECT_TRUE(fs::is_empty("new/labels") && fs::is_empty("new/velodyne"));
}

TEST_F(IoFailureTest, SignalLeavesOnlyCompleteFiles) {
  for (int i = 1; i < 2000; ++i) fs::create_symlink("0.bin", std::format("sequence/velodyne/{}.bin", i));
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    fs::remove_all("out");
    write_test_file("out/summary.json", "previous");
    const std::string signal_after_two_scans =
        "(while kill -0 $$; do [ -e out/1.pcd ] && kill -" + signal + " $$ && break; sleep 0.01; done) & ";
    EXPECT_EQ(
        run_tussock("run sequence --out out --no-pictures", signal_after_two_scans + "exec env --default-signal=INT ")
            .exit_code,
        -1);
    EXPECT_EQ(io::read_text("out/summary.json"), "previous");
    for (const fs::path& file : fs::directory_iterator("out")) {
      EXPECT_TRUE(file.extension() != ".pcd" || fs::file_size(file) == fs::file_size("out/0.pcd")) << file;
      EXPECT_TRUE(file.extension() != ".part" || signal == "KILL") << file;
    }
  }
}

TEST_F(IoFailureTest, EvalAndTrainReportAndSkipACorruptFrame) {
  const ProgramResult valid_result = run_tussock("eval sequence --json");
  write_labelled_scan("sequence", "1", get_demo_scan());
  write_test_file("sequence/velodyne/1.bin", "cut");
  const ProgramResult corrupt_result = run_tussock("eval sequence --json");
  expect_failure(corrupt_result, "1.bin: file size 3 bytes is not a multiple of the point stride");
  EXPECT_EQ(corrupt_result.standard_output, valid_result.standard_output);
  if (!TUSSOCK_TRAINING) return;

  const std::string train = "train obstacles sequence --simulated 0 --out model";
  expect_failure(run_tussock(train), "1.bin: file size 3 bytes is not a multiple of the point stride");
  const std::string model = io::read_text("model");
  expect_failure(run_tussock(train + " --seed 2"), "model: not replaced");
  EXPECT_TRUE(io::read_text("model") == model);
}

}  // namespace
}  // namespace tussock::test
