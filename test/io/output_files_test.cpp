// The PCD and map_server writers, atomic writes, and the guard against overwriting inputs.
#include <sys/stat.h>

#include <array>

#include "io/map_server.h"
#include "io/output_guard.h"
#include "io/pcd_writer.h"
#include "io/scan.h"
#include "support/capture_error.h"
#include "support/temporary_directory.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

using OutputFiles = TemporaryDirectoryTest;

TEST_F(OutputFiles, PcdRecordHasPointLabelScoreAndTerrain) {
  const io::Scan scan{{1, 2, 3, 4, 31}, true};
  const Label label = Label::kFlatObstacle;
  const float score = 0.75F;
  const std::uint8_t terrain = 2;
  io::write_pcd("a.pcd", scan.view(), {{&label, 1}, {&score, 1}, {&terrain, 1}, {}, Memory::kHost, {}});
  const std::string bytes = io::read_text("a.pcd");
  const std::string record = to_bytes<float>({1, 2, 3, 4}) + '\4' + to_bytes<float>({score}) + '\2';
  EXPECT_EQ(bytes.substr(bytes.find("FIELDS")),
            "FIELDS x y z intensity label score terrain\nSIZE 4 4 4 4 1 4 1\nTYPE F F F F U F U\nCOUNT 1 1 1 1 1 1 1\n"
            "WIDTH 1\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 1\nDATA binary\n" +
                record);
}

TEST_F(OutputFiles, WriteFileReplacesAtomically) {
  write_test_file("a", "old");
  fs::create_hard_link("a", "b");
  io::write_file("a", "new");
  EXPECT_EQ(io::read_text("a"), "new");
  EXPECT_EQ(io::read_text("b"), "old");
}

TEST_F(OutputFiles, FailedWriteLeavesNoTemporaryFile) {
  write_test_file("directory/file", "");
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  for (const std::string path : {"directory", "pipe", "missing/file"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, path + ": cannot write the file",
                        capture_error([&] { io::write_file(path, "x"); }));
  }
  EXPECT_EQ(list_file_names("."), (std::set<std::string>{"directory", "pipe"}));
}

TEST_F(OutputFiles, GuardResolvesSymlinksAndIgnoresCase) {
  write_test_file("in/a.pcd", "");
  fs::create_symlink("in/a.pcd", "a.bin");
  fs::create_directory_symlink("in", "out");
  io::OutputGuard guard;
  guard.protect_input("a.bin");
  EXPECT_PRED_FORMAT2(IsSubstring, "overwrite an input",
                      capture_error([&] { guard.reserve_path("./out/a.pcd", "a.bin"); }));
  EXPECT_EQ(guard.reserve_path("out/b.pcd", "b.bin"), "out/b.pcd");
  EXPECT_PRED_FORMAT2(IsSubstring, "collides with the output of b.bin",
                      capture_error([&] { guard.reserve_path("in/B.pcd", "B.bin"); }));
}

TEST(MapServerFormat, WritesRawCostsWithTheLastRowFirst) {
  const std::array<std::int8_t, 6> cost{0, 37, 98, kLethalCost, kUnknownCost, 1};
  const Map map{2, 3, 0.2F, 500000.2, -4, {cost.data(), cost.size()}, {}, {}, {}, {}, {}, {}, {}, {}};
  EXPECT_EQ(io::encode_map_pgm(map), "P5\n3 2\n255\n" + to_bytes<std::uint8_t>({100, 255, 1, 0, 37, 98}));
  EXPECT_EQ(io::format_map_yaml(map, "a.pgm"),
            "image: a.pgm\nmode: raw\nresolution: 0.2\norigin: [500000.200000, -4.000000, 0.0]\nnegate: 0\n"
            "occupied_thresh: 0.5\nfree_thresh: 0.0\ntussock_map_version: 1\n");
}

}  // namespace
}  // namespace tussock::test
