// The job of `tussock run` and `tussock-segment`: labels each frame of an input, and writes its point cloud or terrain
// image and its visualizations. It also writes summary.json and the final map.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "io/pipeline_options.h"
#include "tussock/class_probabilities.h"
#include "tussock/image.h"

namespace tussock::report {

struct RunOptions {
  std::filesystem::path input;
  std::filesystem::path output_directory;
  bool skip_visualizations = false;
  io::PipelineOptions pipeline;
};

/// Returns the probabilities of `classes` in an RGB image. They must stay valid until the next call for that camera.
using ImageSegmenter =
    std::function<ClassProbabilityView(int camera, const ImageView& image, std::span<const std::string> classes)>;

struct RunOutcome {
  std::string totals_text;
  std::string no_labels_error;  ///< Empty unless no scan got labels.
  bool has_errors = false;      ///< Whether an error about a frame or the poses was printed.
};

/// Throws `Error` if it cannot start. `segment_image` is optional.
RunOutcome run_sequence(const RunOptions& options, const ImageSegmenter& segment_image = {});

}  // namespace tussock::report
