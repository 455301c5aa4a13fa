#include "report/run_sequence.h"

#include <algorithm>
#include <utility>

#include "report/frame_labeller.h"
#include "report/frame_loop.h"
#include "report/input.h"

namespace tussock::report {

RunOutcome run_sequence(const RunOptions& options, const ImageSegmenter& segment_image) {
  const Input input = open_input(options.input, options.pipeline);
  const std::vector<io::FrameFiles>& files = input.sequence.frames;
  const RunConfig run_config{
      .input = options.input,
      .output_directory = options.output_directory,
      .write_visualizations = !options.skip_visualizations,
      .has_poses = files.front().T_world_robot.has_value(),
      .scan_count = static_cast<std::size_t>(std::ranges::count_if(files, &io::FrameFiles::has_scan)),
  };
  io::OutputGuard guard = io::make_output_guard(options.pipeline, files, input.paths);
  FrameLabeller labeller(input.config, run_config, guard);

  std::vector<FrameReport> frame_reports(files.size());
  const auto label_frame = [&](std::size_t index, const io::FrameData& data) {
    Frame frame = data.view();
    for (int camera = 0; camera < kMaxCameras && segment_image; ++camera) {
      if (frame.images[camera].data == nullptr) continue;
      frame.class_probabilities[camera] =
          segment_image(camera, frame.images[camera], labeller.pipeline().terrain_classes());
    }
    LabelledFrame labelled = labeller.label_frame(files[index], frame, guard);
    const FrameReport& frame_report = frame_reports[index] = std::move(labelled.report);
    return FrameOutcome{frame_report.status, frame_report.cameras, std::move(labelled.write_outputs),
                        frame_report.map_status};
  };
  const FrameErrors errors = for_each_frame(input.sequence, "Labelling frames", ReadMode::kPrefetch, label_frame);
  for (const auto& [index, message] : errors) {
    frame_reports[index].files = files[index];
    frame_reports[index].error_message = message;
  }
  for (const FrameReport& frame_report : frame_reports) labeller.record_frame(frame_report);

  return {labeller.finish(), labeller.format_no_labels_error(), !errors.empty() || input.has_pose_error};
}

}  // namespace tussock::report
