#include "eval/labelled_sequence.h"

#include <algorithm>
#include <format>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include "io/file.h"
#include "io/format_join.h"
#include "io/point_labels.h"

namespace tussock::eval {
namespace {

constexpr const char* kScanLayoutDescription = "velodyne/NAME.bin and labels/NAME.label";

/// Lists each of `paths` with `list_frames`, and keeps the frames that have labels.
template <class ListFrames>
std::vector<LabelledSequence> list_labelled_frames(const std::vector<std::filesystem::path>& paths,
                                                   const ListFrames& list_frames, const std::string& expected_layout,
                                                   ProgressListener& listener) {
  std::vector<LabelledSequence> sequences;
  for (const std::filesystem::path& path : paths) {
    const io::Sequence sequence = list_frames(path);
    for (const std::string& warning : sequence.warnings) listener.on_warning(warning);
    LabelledSequence labelled{normalize_sequence_path(path), sequence.cameras, {}};
    std::ranges::copy_if(sequence.frames, std::back_inserter(labelled.frames),
                         [](const io::FrameFiles& files) { return !files.labels.empty() || !files.mask.empty(); });
    if (labelled.frames.empty()) throw io::make_file_error(path, "no labels found; expected " + expected_layout);
    if (labelled.frames.size() < sequence.frames.size()) {
      listener.on_warning(std::format("{}: skipping {} of {} frames, which have no labels", path.string(),
                                      sequence.frames.size() - labelled.frames.size(), sequence.frames.size()));
    }
    if (std::ranges::any_of(sequences, [&](const auto& other) { return equivalent(other.path, path); })) {
      throw io::make_file_error(path, "this sequence is given twice");
    }
    sequences.push_back(std::move(labelled));
  }
  std::ranges::sort(sequences, {}, &LabelledSequence::path);
  return sequences;
}

io::Sequence list_scans_with_labels(const std::filesystem::path& path) {
  io::Sequence sequence;
  for (const io::ScanFile& scan : io::list_scans(path)) {
    const std::filesystem::path labels = io::get_labels_path(path, scan);
    sequence.frames.push_back({scan.stem, scan.path, {}, exists(labels) ? labels : "", {}});
  }
  return sequence;
}

}  // namespace

std::filesystem::path normalize_sequence_path(const std::filesystem::path& path) {
  return (absolute(path) / "").lexically_normal().parent_path();
}

std::vector<LabelledSequence> list_labelled_sequences(const std::vector<std::filesystem::path>& paths,
                                                      const std::vector<io::CameraSource>& configured_cameras,
                                                      ProgressListener& listener) {
  const auto list_frames = [&](const std::filesystem::path& path) {
    return io::list_sequence(path, configured_cameras);
  };
  return list_labelled_frames(
      paths, list_frames, std::format("{}, or images/NAME.png and masks/NAME.png", kScanLayoutDescription), listener);
}

std::vector<LabelledSequence> list_labelled_scans(const std::vector<std::filesystem::path>& paths,
                                                  ProgressListener& listener) {
  return list_labelled_frames(paths, list_scans_with_labels, kScanLayoutDescription, listener);
}

void check_label_ids_are_listed(std::span<const LabelledSequence> sequences) {
  constexpr int kMaxPrintedIdCount = 64;
  const LabelMap* incomplete_map = nullptr;
  std::filesystem::path first_file;
  std::set<std::uint16_t> unlisted_ids;
  for (const LabelledSequence& sequence : sequences) {
    const LabelMap* label_map = sequence.label_map.get();
    if (label_map == nullptr || (incomplete_map != nullptr && label_map != incomplete_map)) continue;
    for (const io::FrameFiles& files : sequence.frames) {
      if (!files.has_scan()) continue;
      const std::size_t point_count = io::get_file_size_bytes(files.labels) / sizeof(std::uint32_t);
      for (const std::uint16_t id : io::read_class_ids(files.labels, point_count)) {
        if (label_map->find_id(id)) continue;
        if (unlisted_ids.empty()) first_file = files.labels;
        unlisted_ids.insert(id);
        incomplete_map = label_map;
      }
    }
  }
  if (incomplete_map == nullptr) return;
  throw io::make_file_error(
      incomplete_map->path(),
      std::format("no class lists the label ids [{}{}], which occur from {} on; add each to a class, or to 'ignored'",
                  io::join(unlisted_ids | std::views::take(kMaxPrintedIdCount), ", "),
                  unlisted_ids.size() > kMaxPrintedIdCount ? ", ..." : "", first_file.string()));
}

std::vector<io::FrameFiles> collect_frames(std::span<const LabelledSequence> sequences) {
  std::vector<io::FrameFiles> frames;
  for (const LabelledSequence& sequence : sequences) frames.append_range(sequence.frames);
  return frames;
}

std::vector<std::filesystem::path> collect_paths(std::span<const LabelledSequence> sequences) {
  return {std::from_range, sequences | std::views::transform(&LabelledSequence::path)};
}

std::filesystem::path find_site(const std::filesystem::path& path,
                                std::span<const std::filesystem::path> sequence_paths) {
  const std::string name = path.filename().string();
  for (std::size_t hyphen = name.find('-', 1); hyphen != std::string::npos; hyphen = name.find('-', hyphen + 1)) {
    std::filesystem::path prefix = path.parent_path() / name.substr(0, hyphen);
    if (std::ranges::contains(sequence_paths, prefix)) return prefix;
  }
  return path;
}

std::string get_short_name(const std::filesystem::path& path) {
  return (path.parent_path().filename() / path.filename()).string();
}

LabelledFrame read_labelled_frame(const LabelledSequence& sequence, std::size_t frame_index) {
  const io::FrameFiles& files = sequence.frames[frame_index];
  LabelledFrame frame;
  frame.has_scan = files.has_scan();
  io::read_frame(files, sequence.cameras, frame.data);
  if (frame.has_scan) {
    frame.point_ids = io::read_class_ids(files.labels, frame.data.scan.size());
    if (sequence.label_map) frame.point_ids = sequence.label_map->convert_ids(frame.point_ids);
    return frame;
  }
  frame.mask = io::read_mask(files.mask);
  const io::Image& image = frame.data.images.front();
  if (frame.mask.width != image.width || frame.mask.height != image.height) {
    throw io::make_file_error(files.mask, std::format("the mask is {} x {} pixels, but its image is {} x {}",
                                                      frame.mask.width, frame.mask.height, image.width, image.height));
  }
  return frame;
}

Pipeline make_terrain_pipeline(const LabelledSequence& sequence, Config config) {
  config.cameras = sequence.cameras;
  config.threads = 1;
  config.terrain.enabled = true;
  config.map.enabled = false;
  return Pipeline(config);
}

const Result& process_frame(Pipeline& pipeline, const LabelledFrame& frame) {
  return io::process_frame(pipeline, frame.data);
}

}  // namespace tussock::eval
