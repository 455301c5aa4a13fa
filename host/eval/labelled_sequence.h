// Lists and reads the labelled frames that training and evaluation use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "eval/label_map.h"
#include "eval/task_runner.h"
#include "io/image.h"
#include "io/sequence.h"
#include "tussock/pipeline.h"

namespace tussock::eval {

struct LabelledSequence {
  std::filesystem::path path;  ///< Absolute, without a trailing slash.
  std::vector<Camera> cameras;
  std::vector<io::FrameFiles> frames;  ///< Only scans that have labels and images that have masks.
  /// Converts the ids of the point labels as they are read. Null if they are used as they are.
  std::shared_ptr<const LabelMap> label_map{};
};

/// Returns `path` in the form of `LabelledSequence::path`.
std::filesystem::path normalize_sequence_path(const std::filesystem::path& path);

/// Returns the sequences sorted by path, so that results do not depend on the order of `paths`.
/// Throws `Error` if a sequence has no labels or occurs twice.
std::vector<LabelledSequence> list_labelled_sequences(const std::vector<std::filesystem::path>& paths,
                                                      const std::vector<io::CameraSource>& configured_cameras,
                                                      ProgressListener& listener);

/// Like `list_labelled_sequences`, but lists only scans and does not open images or calibration files.
std::vector<LabelledSequence> list_labelled_scans(const std::vector<std::filesystem::path>& paths,
                                                  ProgressListener& listener);

/// Reads the point labels of the sequences that have a label map. Throws `Error`, with all such ids of one label map,
/// if it does not list an id: any default class would silently corrupt the metrics or the model.
void check_label_ids_are_listed(std::span<const LabelledSequence> sequences);

std::vector<io::FrameFiles> collect_frames(std::span<const LabelledSequence> sequences);
std::vector<std::filesystem::path> collect_paths(std::span<const LabelledSequence> sequences);

/// Returns the path that identifies the recording site of the sequence at `path`. Sibling directories NAME and
/// NAME-SUFFIX belong to one site, so the result is the shortest of `sequence_paths` that equals `path` up to a hyphen
/// in its last component, or else `path` itself.
std::filesystem::path find_site(const std::filesystem::path& path,
                                std::span<const std::filesystem::path> sequence_paths);

/// Returns the last two components of `path`, such as "kitti/00", which do not depend on where the data is stored.
std::string get_short_name(const std::filesystem::path& path);

struct LabelledFrame {
  bool has_scan = false;
  io::FrameData data;
  std::vector<std::uint16_t> point_ids;  ///< The class id of each point. Empty without a scan.
  io::Mask mask;                         ///< The class id of each pixel. Empty with a scan.
};

/// Throws `Error` if a file is corrupt, or if the labels do not match the size of their scan or image.
LabelledFrame read_labelled_frame(const LabelledSequence& sequence, std::size_t frame_index);

/// Creates a single-threaded pipeline for one `TaskRunner` task, with the sequence's cameras, terrain, and no map.
Pipeline make_terrain_pipeline(const LabelledSequence& sequence, Config config);
const Result& process_frame(Pipeline& pipeline, const LabelledFrame& frame);

}  // namespace tussock::eval
