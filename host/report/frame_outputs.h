#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "io/output_guard.h"
#include "io/sequence.h"
#include "tussock/pipeline.h"

namespace tussock::report {

/// The output files of one frame, whose images must be RGB. It copies the results, so that the pipeline can process the
/// next frame while they are encoded and written.
class FrameOutputs {
 public:
  FrameOutputs(std::filesystem::path output_directory, const io::FrameFiles& files, io::OutputGuard& guard)
      : output_directory_(std::move(output_directory)), files_(files), guard_(guard) {}

  /// The points of `cloud` must stay valid until `write_files()` returns.
  void add_cloud(const CloudView& cloud, const Result& result);
  void add_scan_visualizations(const Frame& frame, const Config& config, const Pipeline& pipeline,
                               const Result& result);
  void add_image_only_outputs(const ImageView& image, const Pipeline& pipeline, const Result& result,
                              bool include_visualization);

  /// Encodes and writes the added outputs. It may run on any thread.
  void write_files();

 private:
  using Writer = std::function<void(const std::filesystem::path&)>;
  struct OutputFile {
    std::filesystem::path path;
    Writer write;
  };

  void add_file(const std::string& suffix, Writer write);

  std::filesystem::path output_directory_;
  const io::FrameFiles& files_;
  io::OutputGuard& guard_;
  std::vector<OutputFile> outputs_;
};

}  // namespace tussock::report
