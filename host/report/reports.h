// The reports of `tussock run` and `tussock bench`, as text and as JSON.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/file.h"
#include "io/sequence.h"
#include "tussock/config.h"
#include "tussock/result.h"

namespace tussock::report {

/// Indexed by `Label`.
inline constexpr std::array<const char*, kLabelCount> kLabelNames{"unknown", "ground", "foliage", "curved_obstacle",
                                                                  "flat_obstacle"};

struct FrameTimes {
  float total_ms = 0;
  StageTimes stage_ms{};
};

struct MapCellCounts {
  std::size_t free_count = 0;
  std::size_t lethal_count = 0;
  std::size_t unknown_count = 0;
};

struct FrameReport {
  io::FrameFiles files;
  std::string error_message;  ///< Empty on success. Otherwise the members below are not valid.
  Status status = Status::kEmpty;
  std::array<std::size_t, kLabelCount> label_counts{};
  BeamLayout beams;
  std::optional<Mounting> estimated_mounting;
  std::optional<float> lidar_height_m;
  std::optional<float> ground_intensity;
  std::optional<float> range_noise_m;
  std::vector<CameraStatus> cameras;
  std::vector<std::size_t> terrain_cell_counts;  ///< One per terrain class.
  MapStatus map_status = MapStatus::kOff;
  MapCellCounts map_cell_counts;
  std::optional<PoseCorrection> pose_correction;
  WorldPose T_map_world;
  FrameTimes times;
};

struct RunSetup {
  Config config;
  Backend backend = Backend::kCpu;
  std::string backend_description;
};

/// Accumulates the totals of a run for the text report.
class RunTotals {
 public:
  RunTotals(RunSetup setup, std::vector<std::string> terrain_classes);

  void add_frame(const FrameReport& frame);
  std::size_t failed_frame_count() const { return failed_frame_count_; }
  /// Returns an error message with the most frequent cause if scans were processed and none got a label, or else "".
  std::string format_no_labels_error() const;
  std::string to_text() const;

 private:
  std::string format_terrain_fractions() const;
  /// Returns a line for each sensor of the run that the terrain model cannot use.
  std::string format_terrain_model_limits() const;
  std::string format_map_line() const;

  RunSetup setup_;
  std::vector<std::string> terrain_classes_;
  std::size_t failed_frame_count_ = 0;
  bool has_scans_ = false;
  std::array<std::size_t, kLabelCount> label_counts_{};
  std::vector<double> terrain_cell_counts_;
  std::vector<float> frame_times_ms_;
  std::vector<float> lidar_heights_m_;
  std::vector<float> range_noises_m_;
  std::map<Status, std::size_t> scan_counts_by_status_;
  BeamLayout last_beams_;
  bool beams_changed_ = false;
  std::optional<Mounting> last_mounting_;
  MapStatus last_map_status_ = MapStatus::kOff;
  MapCellCounts last_map_cell_counts_;
};

/// Writes summary.json incrementally, so that memory use does not grow with the frame count. `finish()` commits it.
class SummaryFile {
 public:
  SummaryFile(const std::filesystem::path& path, const RunSetup& setup, std::vector<std::string> terrain_classes);

  void add_frame(const FrameReport& frame);
  void finish();

 private:
  io::PendingFile file_;
  std::vector<std::string> terrain_classes_;
  bool has_frames_ = false;
};

struct BenchReport {
  RunSetup setup;
  std::size_t frame_count = 0;
  int repeat_count = 0;
  FrameTimes median;
};

std::string to_text(const BenchReport& report);
std::string to_json(const BenchReport& report);

/// Formats one line of a two-column listing.
std::string format_labelled_line(const char* label, const std::string& text);

}  // namespace tussock::report
