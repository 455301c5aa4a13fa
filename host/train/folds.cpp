#include "train/folds.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <span>

#include "common/hash.h"
#include "eval/labelled_sequence.h"
#include "io/format_join.h"

namespace tussock::train {
namespace {

constexpr int kMaxFoldCount = 10;
constexpr int kBlocksPerSequence = 5;
constexpr const char* kBlocksDescription = "blocks of consecutive frames";

/// Callers vary `first_fold` between sequences, so that short sequences still fill all folds evenly.
void assign_blocks(std::span<int> frame_folds, int block_count, std::size_t first_fold) {
  for (std::size_t frame = 0; frame < frame_folds.size(); ++frame) {
    frame_folds[frame] = static_cast<int>((first_fold + frame * block_count / frame_folds.size()) % block_count);
  }
}

void assign_random_frames(Folds& folds, std::uint32_t seed) {
  std::map<std::uint64_t, int*> shuffled_frames;
  for (int& fold : folds.frame_folds | std::views::join) {
    shuffled_frames[hash_keys({seed, shuffled_frames.size()})] = &fold;
  }
  int assigned_count = 0;
  for (int* fold : shuffled_frames | std::views::values) *fold = assigned_count++ % kMaxFoldCount;
  folds.description = "randomly selected frames";
}

void assign_sites(const std::vector<SequenceSummary>& sequences, Folds& folds) {
  const auto paths = sequences | std::views::transform(&SequenceSummary::path) | std::ranges::to<std::vector>();
  std::map<std::filesystem::path, std::uint32_t> site_class_masks;
  for (const SequenceSummary& sequence : sequences) {
    site_class_masks[eval::find_site(sequence.path, paths)] |= sequence.class_mask;
  }
  std::uint32_t present_mask = 0;
  std::uint32_t multi_site_mask = 0;
  for (const std::uint32_t class_mask : site_class_masks | std::views::values) {
    multi_site_mask |= present_mask & class_mask;
    present_mask |= class_mask;
  }
  std::map<std::filesystem::path, int> site_folds;
  std::vector<std::string> split_site_names;
  for (const auto& [site, class_mask] : site_class_masks) {
    if ((class_mask & ~multi_site_mask) != 0) {
      split_site_names.push_back(site.filename().string());
    } else {
      site_folds.emplace(site, site_folds.size() % kMaxFoldCount);
    }
  }
  const int block_count = std::clamp(static_cast<int>(site_folds.size()), kBlocksPerSequence, kMaxFoldCount);
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    if (const auto entry = site_folds.find(eval::find_site(paths[i], paths)); entry != site_folds.end()) {
      std::ranges::fill(folds.frame_folds[i], entry->second);
    } else {
      assign_blocks(folds.frame_folds[i], block_count, i);
    }
  }
  // The description is also the JSON value `held_out`, where it repeats the value of `--folds`.
  folds.description = site_folds.empty() ? kBlocksDescription : kFoldProtocolNames.front();
  if (!site_folds.empty() && !split_site_names.empty()) {
    folds.description +=
        std::format(", and blocks of {} (the only source of a class)", io::join(split_site_names, ", "));
  }
}

void remove_empty_folds(Folds& folds) {
  std::map<int, int> new_indices;
  for (int& fold : folds.frame_folds | std::views::join) {
    fold = new_indices.emplace(fold, new_indices.size()).first->second;
  }
  folds.count = new_indices.size() >= 2 ? static_cast<int>(new_indices.size()) : 0;
}

}  // namespace

Folds make_folds(const std::vector<SequenceSummary>& sequences, FoldProtocol protocol, std::uint32_t seed) {
  Folds folds;
  for (const SequenceSummary& sequence : sequences) folds.frame_folds.emplace_back(sequence.frame_count);
  switch (protocol) {
    case FoldProtocol::kSites:
      assign_sites(sequences, folds);
      break;
    case FoldProtocol::kBlocks:
      for (std::size_t i = 0; i < sequences.size(); ++i) assign_blocks(folds.frame_folds[i], kBlocksPerSequence, i);
      folds.description = kBlocksDescription;
      break;
    case FoldProtocol::kFrames:
      assign_random_frames(folds, seed);
      break;
    case FoldProtocol::kNone:
      break;
  }
  remove_empty_folds(folds);
  return folds;
}

}  // namespace tussock::train
