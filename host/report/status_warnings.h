// Prints warnings about degraded frames, and errors about failed ones, on stderr.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "io/sequence.h"
#include "tussock/result.h"

namespace tussock::report {

/// Prints a warning at the first occurrence of each status, and counts the occurrences.
class StatusWarnings {
 public:
  void record_frame(const io::FrameFiles& files, Status status, const std::vector<CameraStatus>& cameras,
                    MapStatus map_status);
  void print_counts() const;

 private:
  void warn_once(const io::FrameFiles& files, const std::string& status, const char* cause);

  std::map<std::string, std::size_t> status_counts_;
};

/// Prints `error_message`, prefixed with the frame's path, and returns the prefixed message.
std::string print_failure(const io::FrameFiles& files, const std::string& error_message);

}  // namespace tussock::report
