// tussock train foliage: fits `HoughConfig::foliage_response` to labelled scans.
#include <algorithm>
#include <print>

#include "cli/commands.h"
#include "cli/labelled_data.h"
#include "io/config_writer.h"
#include "io/file.h"
#include "io/point_labels.h"
#include "report/frame_loop.h"
#include "train/foliage_fit.h"
#include "tussock/details.h"
#include "tussock/pipeline.h"

namespace tussock::cli {
namespace {

void print_foliage_fit(const train::FoliageFit& fit, const Config& config) {
  std::println("{:>8}{:>9}  mean response of the curved detectors, then the linear ones", "range m", "cells");
  for (int knot = 0; knot < kResponseKnotCount; ++knot) {
    const float range_m = kKnotSpacingM * static_cast<float>(knot);
    std::print("{:>8.1f}{:>9}", range_m, fit.knot_cell_counts()[knot]);
    for (const ResponseCurve& curve : config.hough.foliage_response) std::print("{:>8.4f}", curve[knot]);
    std::print("\n");
  }
}

}  // namespace

int execute_train_foliage(const TrainFoliageOptions& options) {
  io::ConfigPaths paths;
  Config config = io::load_config(options.pipeline, &paths);
  ConsoleListener listener;
  const std::vector<eval::LabelledSequence> sequences = eval::list_labelled_scans(options.sequences, listener);
  const io::Sequence scans{{}, eval::collect_frames(sequences), {}};
  io::OutputGuard guard = make_dataset_guard(options.pipeline, sequences, paths);
  prepare_output_file(options.output_file, guard);

  Config hough_config = config;
  hough_config.obstacles.method = Method::kPaper;
  hough_config.terrain.enabled = false;
  hough_config.map.enabled = false;
  Pipeline pipeline(hough_config);
  train::FoliageFit fit;
  const auto add_scan = [&](std::size_t index, const io::FrameData& frame) {
    const std::filesystem::path& labels_path = scans.frames[index].labels;
    const std::vector<std::uint16_t> class_ids = io::read_class_ids(labels_path, frame.scan.size());
    // A new pipeline estimates the beam layout of each sequence, so that the fit does not depend on their order.
    if (index > 0 && labels_path.parent_path() != scans.frames[index - 1].labels.parent_path()) {
      pipeline = Pipeline(hough_config);
    }
    const Status status = pipeline.process(frame.view()).status;
    for (const Details::Cell& cell : pipeline.details().cells) {
      if (std::ranges::contains(options.foliage_ids, class_ids[cell.point])) {
        fit.add_cell(cell.centre_m.norm(), cell.response);
      }
    }
    return report::FrameOutcome{.status = status};
  };
  const report::FrameErrors errors =
      report::for_each_frame(scans, "Reading scans", report::ReadMode::kPrefetch, add_scan);

  config.hough.foliage_response = fit.fit_curves();
  io::write_file(options.output_file, io::config_to_yaml(config, paths));
  print_foliage_fit(fit, config);
  std::println("Fitted to {}. Use it with --config {}",
               report::format_count(scans.frames.size() - errors.size(), "scan"), options.output_file.string());
  return errors.empty() ? kExitSuccess : kExitFailure;
}

}  // namespace tussock::cli
