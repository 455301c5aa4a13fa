// Opens the INPUT argument of `run` and `bench`.
#pragma once

#include <filesystem>

#include "io/pipeline_options.h"
#include "io/sequence.h"
#include "tussock/config.h"

namespace tussock::report {

struct Input {
  Config config;  ///< Includes the cameras of `sequence`.
  io::ConfigPaths paths;
  io::Sequence sequence;
  bool has_pose_error = false;  ///< If set, the error was already printed and the frames have no poses.
};

/// Loads the configuration, lists the frames and prints the sequence's warnings. Images are ignored if terrain is
/// disabled, and poses if the map is disabled.
Input open_input(const std::filesystem::path& path, const io::PipelineOptions& options);

}  // namespace tussock::report
