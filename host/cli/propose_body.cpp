// tussock propose-body: prints boxes around the returns that are static in the robot frame throughout a recording.
#include <print>
#include <utility>

#include "cli/commands.h"
#include "cli/robot_body_estimator.h"
#include "io/config_writer.h"
#include "io/file.h"
#include "report/frame_loop.h"
#include "report/progress.h"

namespace tussock::cli {

int execute_propose_body(const ProposeBodyOptions& options) {
  Config config = io::load_config(options.pipeline);
  config.robot.body_boxes.clear();
  config.cameras.clear();
  config.terrain.enabled = false;
  config.map.enabled = false;
  Pipeline pipeline(config);

  io::Sequence sequence = io::list_sequence_without_cameras(options.input);
  io::drop_image_only_frames(sequence);

  RobotBodyEstimator estimator(config.lidar, options.max_body_range_m);
  const auto add_scan = [&](std::size_t /*index*/, const io::FrameData& frame) {
    const Result& result = pipeline.process(Frame{frame.scan.view()});
    if (result.label_counts[std::to_underlying(Label::kGround)] > 0) estimator.add_scan(frame.scan, result);
    return report::FrameOutcome{.status = result.status};
  };
  const report::FrameErrors errors =
      report::for_each_frame(sequence, "Reading scans", report::ReadMode::kPrefetch, add_scan);
  if (estimator.scan_count() == 0) {
    throw io::make_file_error(options.input,
                              "no scan has ground points, so the body cannot be separated from the ground");
  }
  if (!estimator.has_motion()) {
    report::print_notice("warning",
                         "the surroundings did not change, so the boxes may enclose objects beside the robot and "
                         "would mask any obstacle there; record while driving");
  }
  std::print("# From {}. Check that each box holds only the robot: nothing inside one is ever an obstacle.\nrobot:\n{}",
             report::format_count(estimator.scan_count(), "scan"), io::body_boxes_to_yaml(estimator.compute_boxes()));
  return errors.empty() ? kExitSuccess : kExitFailure;
}

}  // namespace tussock::cli
