// Lists and reads the frames and cameras of a command's INPUT.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/config/config_reader.h"
#include "io/image.h"
#include "io/scan.h"
#include "tussock/camera.h"
#include "tussock/frame.h"
#include "tussock/pipeline.h"

namespace tussock::io {

/// The files of one frame. The path of a missing file is empty.
struct FrameFiles {
  std::string stem;
  std::filesystem::path scan;                 ///< Empty for an image-only frame.
  std::vector<std::filesystem::path> images;  ///< One per camera of the sequence; exactly one in an image-only frame.
  std::filesystem::path labels;               ///< The point labels of the scan, in labels/.
  std::filesystem::path mask;                 ///< The pixel labels of an image-only frame, in masks/.
  std::optional<WorldPose> T_world_robot{};   ///< Set by `read_poses`.
  std::optional<double> time_s{};             ///< Set by `read_poses`.

  bool has_scan() const { return !scan.empty(); }
  /// Returns the path that identifies the frame in messages.
  const std::filesystem::path& get_primary_path() const { return has_scan() ? scan : images.front(); }
};

struct Sequence {
  std::vector<Camera> cameras;  ///< The value for `Config::cameras`.
  std::vector<FrameFiles> frames;
  std::vector<std::string> warnings;  ///< One message per group of files that cannot be used.
};

/// Lists `input`, which is a file, a directory of scans or of images, a directory in KITTI's layout, or a directory
/// that contains images/.
///
/// Images are matched to scans by stem. If `configured_cameras` is empty, the cameras are read from calib.txt. Frames
/// with a scan come first, in natural order, followed by the image-only frames. Throws `Error` if there is no frame.
Sequence list_sequence(const std::filesystem::path& input, const std::vector<CameraSource>& configured_cameras = {});

/// Like `list_sequence`, but if `input` has scans it ignores images and calibration, including errors in them.
Sequence list_sequence_without_cameras(const std::filesystem::path& input);

void drop_image_only_frames(Sequence& sequence);

/// One frame in memory.
struct FrameData {
  Scan scan;
  std::vector<Image> images;  ///< In the order of `FrameFiles::images`.
  std::optional<WorldPose> T_world_robot{};
  std::optional<double> time_s{};

  Frame view() const;
};

/// Reads a frame's scan and images. Throws `Error` for a corrupt file, or if an image and its camera differ in size.
void read_frame(const FrameFiles& files, const std::vector<Camera>& cameras, FrameData& data);

/// Runs `pipeline` on a scan with its images, or on an image-only frame.
const Result& process_frame(Pipeline& pipeline, const FrameData& frame);

}  // namespace tussock::io
