#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/sequence.h"
#include "tussock/result.h"

namespace tussock::report {

struct FrameOutcome {
  Status status = Status::kOk;
  std::vector<CameraStatus> cameras = {};
  /// May be empty. It runs on another thread while the next frame is processed, and its own frame's data stays valid
  /// until it returns. Calls never overlap.
  std::function<void()> write_outputs = {};
  MapStatus map_status = MapStatus::kOff;
};
using FrameCallback = std::function<FrameOutcome(std::size_t index, const io::FrameData& frame)>;

/// Error messages by frame index.
using FrameErrors = std::map<std::size_t, std::string>;

enum class ReadMode {
  kPrefetch,     ///< Other threads read the next frames while the callback runs.
  kSynchronous,  ///< Reading never overlaps the callback, so it does not disturb timing.
};

/// Reads each frame and passes it to `callback`, in order. Displays progress, and warns of every status except ok.
/// If a frame throws `Error`, the message is printed and recorded, and the loop continues with the next frame.
FrameErrors for_each_frame(const io::Sequence& sequence, const std::string& activity, ReadMode read_mode,
                           const FrameCallback& callback);

}  // namespace tussock::report
