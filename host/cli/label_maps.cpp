#include "cli/label_maps.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "tussock/error.h"

namespace tussock::cli {
namespace {

bool contains_sequence(const std::filesystem::path& directory, const std::filesystem::path& sequence_path) {
  const std::filesystem::path path = eval::normalize_sequence_path(sequence_path);
  return std::ranges::mismatch(directory, path).in1 == directory.end();
}

}  // namespace

LabelMaps::LabelMaps(std::span<const std::string> arguments, std::span<const std::filesystem::path> sequence_paths) {
  for (const std::string& argument : arguments) {
    const std::size_t separator = argument.rfind('=');
    const bool has_directory = separator != std::string::npos && separator > 0 && !std::filesystem::exists(argument);
    const std::filesystem::path directory =
        has_directory ? eval::normalize_sequence_path(argument.substr(0, separator)) : "";
    const auto is_in_directory = [&](const std::filesystem::path& path) { return contains_sequence(directory, path); };
    if (std::ranges::none_of(sequence_paths, is_in_directory)) {
      throw Error(std::format("--label-map {} applies to none of the sequences", argument));
    }
    const auto label_map = std::make_shared<const eval::LabelMap>(argument.substr(has_directory ? separator + 1 : 0));
    if (!maps_by_directory_.emplace(directory, label_map).second) {
      throw Error(
          std::format("--label-map {} applies to the same sequences as an earlier one; use DIR=FILE", argument));
    }
  }
}

std::shared_ptr<const eval::LabelMap> LabelMaps::find_map(const std::filesystem::path& sequence_path) const {
  // A directory is ordered before its subdirectories.
  for (const auto& [directory, label_map] : maps_by_directory_ | std::views::reverse) {
    if (contains_sequence(directory, sequence_path)) return label_map;
  }
  return nullptr;
}

void LabelMaps::assign_maps(std::span<eval::LabelledSequence> sequences) const {
  for (eval::LabelledSequence& sequence : sequences) sequence.label_map = find_map(sequence.path);
  eval::check_label_ids_are_listed(sequences);
}

void LabelMaps::protect_files(io::OutputGuard& guard) const {
  for (const auto& label_map : maps_by_directory_ | std::views::values) guard.protect_input(label_map->path());
}

}  // namespace tussock::cli
