// Assigns frames to cross-validation folds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tussock::train {

/// What each fold holds out.
enum class FoldProtocol {
  kSites,   ///< One recording site (see `eval::find_site`), which estimates the accuracy at a new site.
  kBlocks,  ///< A contiguous fifth of each sequence.
  /// A random tenth of the frames, as in Laible, Khan and Zell (2013). It overestimates the accuracy, because
  /// consecutive frames are correlated.
  kFrames,
  kNone,
};
/// The values of `--folds`, in the order of `FoldProtocol`.
inline constexpr std::array kFoldProtocolNames{"places", "blocks", "frames", "none"};

/// The properties of a labelled sequence that determine its folds.
struct SequenceSummary {
  std::filesystem::path path;  ///< Absolute, without a trailing slash.
  std::size_t frame_count = 0;
  std::uint32_t class_mask = 0;  ///< Bit k is set if the sequence has samples of the class with index k.
};

struct Folds {
  int count = 0;                              ///< Either 0 or at least 2. No fold is empty.
  std::vector<std::vector<int>> frame_folds;  ///< The fold of each frame, indexed by sequence and then frame.
  std::string description;                    ///< What is held out, for reports.
};

/// There are at most ten folds. With `kSites`, a site that is the only source of some class is split into blocks,
/// because that class could not be learned without it. Only `kFrames` uses `seed`.
Folds make_folds(const std::vector<SequenceSummary>& sequences, FoldProtocol protocol, std::uint32_t seed);

}  // namespace tussock::train
