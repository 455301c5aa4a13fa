#include "report/status_warnings.h"

#include <format>

#include "report/progress.h"

namespace tussock::report {

void StatusWarnings::record_frame(const io::FrameFiles& files, Status status, const std::vector<CameraStatus>& cameras,
                                  MapStatus map_status) {
  if (map_status == MapStatus::kPoseJumped || map_status == MapStatus::kPoseMismatch ||
      map_status == MapStatus::kTimeRanBack) {
    warn_once(files, name_of(map_status), describe(map_status));
  }
  if (status != Status::kOk) {
    warn_once(files, name_of(status), describe(status));
    return;  // The camera statuses are meaningless without a usable scan.
  }
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    if (cameras[i] == CameraStatus::kOk) continue;
    warn_once(files, std::format("camera {} {}", i, name_of(cameras[i])), describe(cameras[i]));
  }
}

void StatusWarnings::print_counts() const {
  for (const auto& [status, count] : status_counts_) {
    if (count > 1) print_notice("warning", std::format("{} frames had the status {}", count, status));
  }
}

void StatusWarnings::warn_once(const io::FrameFiles& files, const std::string& status, const char* cause) {
  if (++status_counts_[status] > 1) return;
  print_notice("warning", std::format("{}: {}: {}", files.get_primary_path().string(), status, cause));
}

std::string print_failure(const io::FrameFiles& files, const std::string& error_message) {
  const std::string path = files.get_primary_path().string();
  std::string text = error_message.starts_with(path) ? error_message : std::format("{}: {}", path, error_message);
  print_notice("error", text);
  return text;
}

}  // namespace tussock::report
