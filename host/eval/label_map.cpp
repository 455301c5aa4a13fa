#include "eval/label_map.h"

#include <algorithm>
#include <array>
#include <format>
#include <string>

#include "eval/truth_class.h"
#include "io/file.h"

namespace tussock::eval {
namespace {

constexpr std::array kLabelMapClassNames{"ground", "foliage", "vegetation", "solid",
                                         "trunk",  "pole",    "person",     "ignored"};
/// 49 and 99 are SemanticKITTI's "other ground" and "other object".
constexpr std::array<std::uint16_t, kLabelMapClassNames.size()> kLabelMapClassIds{
    49, 70, kMixedVegetationId, 99, 71, 80, 30, 0};

}  // namespace

LabelMap::LabelMap(const std::filesystem::path& path)
    : path_(path), table_(io::read_classes(path, {kLabelMapClassNames, "ground: [1, 2]"})) {
  for (const std::string& name : table_.names) {
    class_ids_.push_back(
        kLabelMapClassIds.at(std::ranges::find(kLabelMapClassNames, name) - kLabelMapClassNames.begin()));
  }
}

std::optional<std::uint16_t> LabelMap::find_id(std::uint16_t file_id) const {
  const std::uint8_t class_number = table_.point_id_to_class[file_id];
  return class_number == 0 ? std::nullopt : std::optional(class_ids_[class_number - 1]);
}

std::vector<std::uint16_t> LabelMap::convert_ids(std::span<const std::uint16_t> file_ids) const {
  std::vector<std::uint16_t> ids;
  ids.reserve(file_ids.size());
  for (const std::uint16_t file_id : file_ids) {
    const std::optional<std::uint16_t> id = find_id(file_id);
    if (!id) throw io::make_file_error(path_, std::format("no class lists the label id {}", file_id));
    ids.push_back(*id);
  }
  return ids;
}

const char* find_label_map_class(std::uint16_t id) {
  const auto* found = std::ranges::find(kLabelMapClassIds, id);
  return found == kLabelMapClassIds.end() ? nullptr : kLabelMapClassNames.at(found - kLabelMapClassIds.begin());
}

}  // namespace tussock::eval
