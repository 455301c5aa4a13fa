#include <algorithm>
#include <format>
#include <numeric>
#include <utility>

#include "report/progress.h"
#include "report/reports.h"

#include "common/statistics.h"
#include "tussock/settings.h"
#include "tussock/terrain_model.h"

namespace tussock::report {
namespace {

constexpr std::array kRowSourceDescriptions{"the ring field", "elevation", "the order of the points", "a uniform grid"};

std::string format_setup(const RunSetup& setup) {
  return format_labelled_line("Back end", setup.backend_description) +
         format_labelled_line("Method", kMethodNames.at(static_cast<std::size_t>(setup.config.obstacles.method)));
}

std::string format_beam_layout(const BeamLayout& beams, const LidarConfig& lidar) {
  const auto describe_source = [](bool is_configured) { return is_configured ? "configured" : "inferred"; };
  return std::format("{} from {:+.1f} to {:+.1f} degrees ({}), {} columns ({}), rows by {}",
                     beams.elevations_deg.size(), beams.elevations_deg.front(), beams.elevations_deg.back(),
                     describe_source(!lidar.beam_elevations_deg.empty()), beams.columns,
                     describe_source(lidar.columns.has_value()),
                     kRowSourceDescriptions.at(static_cast<std::size_t>(beams.row_source)));
}

std::string format_label_fractions(const std::array<std::size_t, kLabelCount>& counts) {
  const double total = std::max(std::accumulate(counts.begin(), counts.end(), 0.0), 1.0);
  std::string text;
  for (int i = 1; i <= kLabelCount; ++i) {
    const int label = i % kLabelCount;  // Unknown comes last.
    text += std::format("{}{:.1f}% {}", i == 1 ? "" : ", ", 100 * static_cast<double>(counts[label]) / total,
                        kLabelNames[label]);
  }
  std::replace(text.begin(), text.end(), '_', ' ');
  return text;
}

std::string format_mounting(const Mounting& mounting) {
  const auto& [x_m, y_m, z_m] = mounting.position_m;
  return std::format("estimated from the cloud: position_m [{:.2f}, {:.2f}, {:.2f}], roll_deg {:.2f}, pitch_deg {:.2f}",
                     x_m, y_m, z_m, mounting.roll_deg, mounting.pitch_deg);
}

}  // namespace

std::string format_labelled_line(const char* label, const std::string& text) {
  return std::format("{:<10}{}\n", label, text);
}

RunTotals::RunTotals(RunSetup setup, std::vector<std::string> terrain_classes)
    : setup_(std::move(setup)),
      terrain_classes_(std::move(terrain_classes)),
      terrain_cell_counts_(terrain_classes_.size()) {}

void RunTotals::add_frame(const FrameReport& frame) {
  has_scans_ |= frame.files.has_scan();
  if (!frame.error_message.empty()) {
    ++failed_frame_count_;
    return;
  }
  for (int label = 0; label < kLabelCount; ++label) label_counts_[label] += frame.label_counts[label];
  for (std::size_t i = 0; i < terrain_cell_counts_.size(); ++i) {
    terrain_cell_counts_[i] += static_cast<double>(frame.terrain_cell_counts[i]);
  }
  frame_times_ms_.push_back(frame.times.total_ms);
  if (frame.lidar_height_m) lidar_heights_m_.push_back(*frame.lidar_height_m);
  if (frame.range_noise_m) range_noises_m_.push_back(*frame.range_noise_m);
  if (frame.files.has_scan()) ++scan_counts_by_status_[frame.status];
  if (frame.map_status != MapStatus::kOff) {
    last_map_status_ = frame.map_status;
    last_map_cell_counts_ = frame.map_cell_counts;
  }
  if (frame.estimated_mounting) last_mounting_ = frame.estimated_mounting;
  if (frame.beams.elevations_deg.empty()) return;
  beams_changed_ |= !last_beams_.elevations_deg.empty() && last_beams_.elevations_deg != frame.beams.elevations_deg;
  last_beams_ = frame.beams;
}

std::string RunTotals::format_no_labels_error() const {
  const std::size_t labelled_count = std::accumulate(label_counts_.begin() + 1, label_counts_.end(), std::size_t{0});
  if (labelled_count > 0 || scan_counts_by_status_.empty()) return "";
  const auto& [status, count] =
      *std::ranges::max_element(scan_counts_by_status_, {}, [](const auto& entry) { return entry.second; });
  return std::format("no frame got labels. {} had the status {}: {}", format_count(count, "scan"), name_of(status),
                     status == Status::kOk ? "Every point is unknown; check obstacles.max_range_m." : describe(status));
}

std::string RunTotals::format_terrain_fractions() const {
  const double total = std::accumulate(terrain_cell_counts_.begin(), terrain_cell_counts_.end(), 0.0);
  if (total == 0) return terrain_cell_counts_.empty() ? "off" : "no cell has a class";
  std::string text;
  for (std::size_t i = 0; i < terrain_cell_counts_.size(); ++i) {
    text += std::format("{}{:.1f}% {}", i == 0 ? "" : ", ", 100 * terrain_cell_counts_[i] / total, terrain_classes_[i]);
  }
  return text;
}

std::string RunTotals::format_terrain_model_limits() const {
  if (terrain_classes_.empty()) return "";
  const Config& config = setup_.config;
  const std::shared_ptr<const TerrainModel> model =
      config.terrain.model ? config.terrain.model : built_in_terrain_model();
  std::string text;
  if (model->image.classes.empty() && (!has_scans_ || !config.cameras.empty()))
    text += format_labelled_line("", "The terrain model has no forest for the camera");
  if (lidar_heights_m_.empty()) return text;
  if (model->lidar.classes.empty())
    return text + format_labelled_line("", "The terrain model has no forest for the lidar");
  const LidarDomain& domain = model->lidar_domain;
  const float height_m = std::max(compute_median(lidar_heights_m_), 0.0F);
  if (height_m >= domain.min_height_m && height_m <= domain.max_height_m) return text;
  return text + format_labelled_line("", std::format("The terrain model is for lidars {:.2f} to {:.2f} m high. Add a "
                                                     "camera, or use `tussock train terrain`",
                                                     domain.min_height_m, domain.max_height_m));
}

std::string RunTotals::format_map_line() const {
  if (last_map_status_ == MapStatus::kOff) return "";
  const auto compute_area_m2 = [side_m = setup_.config.map.cell_size_m](std::size_t cell_count) {
    return static_cast<float>(cell_count) * side_m * side_m;
  };
  return format_labelled_line(
      "Map",
      std::format("{:.0f} square metres free and {:.0f} lethal, {}", compute_area_m2(last_map_cell_counts_.free_count),
                  compute_area_m2(last_map_cell_counts_.lethal_count),
                  last_map_status_ == MapStatus::kSingleFrame ? "from the last scan only" : "at the end of the drive"));
}

std::string RunTotals::to_text() const {
  std::string text = format_setup(setup_);
  text += format_labelled_line("Frames",
                               std::format("{} processed", frame_times_ms_.size()) +
                                   (failed_frame_count_ == 0 ? "" : std::format(", {} failed", failed_frame_count_)));
  if (frame_times_ms_.empty()) return text;
  if (!last_beams_.elevations_deg.empty()) {
    text += format_labelled_line("Beams", format_beam_layout(last_beams_, setup_.config.lidar));
  }
  if (beams_changed_) {
    text += format_labelled_line("", "This is the layout of the last scan; summary.json has the layout of each scan");
  }
  if (last_mounting_) text += format_labelled_line("Mounting", format_mounting(*last_mounting_));
  if (!lidar_heights_m_.empty()) {
    text += format_labelled_line("Height", std::format("{:.2f} m above the ground", compute_median(lidar_heights_m_)));
  }
  if (!range_noises_m_.empty()) {
    text += format_labelled_line("Noise", std::format("{:.3f} m in range", compute_median(range_noises_m_)));
  }
  if (has_scans_) text += format_labelled_line("Points", format_label_fractions(label_counts_));
  text +=
      format_labelled_line("Terrain", format_terrain_fractions()) + format_terrain_model_limits() + format_map_line();

  // The first frame also estimates the beam layout and allocates the buffers.
  std::string times = std::format("{:.1f} ms for the first frame, with set-up", frame_times_ms_.front());
  if (frame_times_ms_.size() > 1) {
    times += std::format("; then {:.1f} ms per frame",
                         compute_median<float>({frame_times_ms_.begin() + 1, frame_times_ms_.end()}));
  }
  return text + format_labelled_line("Time", times);
}

std::string to_text(const BenchReport& report) {
  std::string text = format_setup(report.setup);
  text += format_labelled_line("Timed", std::format("{}, {} each", format_count(report.frame_count, "frame"),
                                                    format_count(report.repeat_count, "time")));
  text += std::format("\n{:<14}{:>10}\n", "stage", "median ms");
  const auto add_row = [&](const char* name, float ms) { text += std::format("{:<14}{:>10.3f}\n", name, ms); };
  for (int stage = 0; stage < kStageCount; ++stage) add_row(kStageNames[stage], report.median.stage_ms[stage]);
  add_row("total", report.median.total_ms);
  return text;
}

}  // namespace tussock::report
