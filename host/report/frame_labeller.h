#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/output_guard.h"
#include "io/sequence.h"
#include "report/drive_outputs.h"
#include "report/reports.h"
#include "report/run_config.h"
#include "tussock/pipeline.h"

namespace tussock::report {

struct LabelledFrame {
  const Result& result;  ///< Valid until the next frame is processed.
  FrameReport report;
  /// Encodes and writes the frame's files. The calls may run on any thread, but must run sequentially and in frame
  /// order. The frame's input cloud must still be valid.
  std::function<void()> write_outputs;
};

/// Labels the frames of one run, and writes their output files, the summary and the final map.
class FrameLabeller {
 public:
  /// Creates the output directory, and reserves in `guard` the files that are written once per run.
  FrameLabeller(const Config& config, RunConfig run_config, io::OutputGuard& guard);

  const Pipeline& pipeline() const { return pipeline_; }

  /// Processes `frame`, and reserves its output paths in `guard`. Images must be RGB. If `files` has no scan, only the
  /// first image is classified.
  LabelledFrame label_frame(const io::FrameFiles& files, const Frame& frame, io::OutputGuard& guard);

  /// Adds a frame to the summary. Call it after the frame's files were written, or failed to be written.
  void record_frame(const FrameReport& report);

  /// Writes the summary and the map, and returns the totals as text.
  std::string finish();

  std::size_t failed_frame_count() const { return totals_.failed_frame_count(); }
  /// Returns "" unless no scan got labels.
  std::string format_no_labels_error() const { return totals_.format_no_labels_error(); }

 private:
  RunConfig run_config_;
  Pipeline pipeline_;
  RunSetup setup_;
  RunTotals totals_;
  SummaryFile summary_;
  std::optional<DriveOutputs> drive_outputs_;
};

/// Returns the status of each camera that was used for the frame.
std::vector<CameraStatus> get_camera_statuses(const io::FrameFiles& files, const Config& config, const Result& result);

}  // namespace tussock::report
