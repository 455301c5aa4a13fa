#include "io/class_file.h"

#include <gtest/gtest.h>

#include "support/capture_error.h"

namespace tussock::test {
namespace {

TEST(ClassFile, MapsSharedAndSeparateIdsForPointsAndMasks) {
  const io::ClassTable table =
      io::parse_classes("road: [40, 010]\r\ntall grass: {points: [72], masks: 3}\r\n道: 7\r\n", "file");
  EXPECT_EQ(table.names, (std::vector<std::string>{"road", "tall grass", "道"}));
  EXPECT_EQ(table.point_id_to_class[10], 1);
  EXPECT_EQ(table.mask_id_to_class[40], 1);
  EXPECT_EQ(table.point_id_to_class[72], 2);
  EXPECT_EQ(table.mask_id_to_class[72], 0);
  EXPECT_EQ(table.point_id_to_class[3], 0);
  EXPECT_EQ(table.mask_id_to_class[3], 2);
  EXPECT_EQ(table.mask_id_to_class[7], 3);
}

TEST(ClassFile, ErrorMessagesStateTheLineAndCause) {
  std::string too_many_classes;
  for (int id = 0; id <= 32; ++id) too_many_classes += "c" + std::to_string(id) + ": " + std::to_string(id) + "\n";
  const std::pair<std::string, const char*> cases[] = {
      {"# nothing", "file: the file defines no classes"},
      {"[1, 2]", "file:1: expected one class per line"},
      {"a: [1]\nb: [2, 1]", "file:2: id 1 belongs to both a and b"},
      {"a: [1]\na: [2]", "file:2: duplicate class a"},
      {"a: [1]\nb:", "file:2: b must be a list"},
      {"a: []", "file:1: a must be a list"},
      {"a: 40, 44", "not '40, 44'"},
      {"a: [-1]", "not '-1'"},
      {"a: [65536]", "not '65536'"},
      {"a: [1.5]", "not '1.5'"},
      {"a: {mask: [1]}", "not 'mask'"},
      {"a: {masks: [1], masks: [2]}", "duplicate key a.masks"},
      {"caf\xE9: [1]", "UTF-8"},
      {too_many_classes, "file:33: the class count exceeds the limit of 32"},
  };
  for (const auto& [yaml, expected_message] : cases) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, expected_message,
                        capture_error([&] { io::parse_classes(yaml, "file"); }));
  }
}

}  // namespace
}  // namespace tussock::test
