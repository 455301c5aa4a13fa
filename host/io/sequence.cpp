#include "io/sequence.h"

#include <algorithm>
#include <format>
#include <map>
#include <system_error>
#include <tuple>
#include <utility>

#include "io/directory.h"
#include "io/file.h"
#include "io/kitti_calibration.h"
#include "io/point_labels.h"
#include "io/scan_list.h"
#include "tussock/config.h"

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

bool is_existing_directory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// Excludes the files that `tussock run` writes, so that a run whose output directory is the input directory can be
/// repeated.
std::optional<std::string> get_camera_image_stem(const fs::path& path) {
  const fs::path suffix = path.stem().extension();
  const bool is_output =
      path.extension() == ".png" && (suffix == ".terrain" || suffix == ".overlay" || suffix == ".labels" ||
                                     suffix == ".grid" || suffix == ".calibration" || suffix == ".map");
  return is_output ? std::nullopt : get_image_stem(path);
}

std::vector<NamedFile> list_camera_images(const fs::path& directory) {
  return is_existing_directory(directory) ? list_files(directory, get_camera_image_stem) : std::vector<NamedFile>{};
}

/// Maps each stem to its path. The last file with a stem is kept, so a PNG takes precedence over a JPEG.
std::map<std::string, fs::path> index_by_stem(const std::vector<NamedFile>& files) {
  std::map<std::string, fs::path> paths;
  for (const NamedFile& file : files) paths[file.stem] = file.path;
  return paths;
}

/// Sets the camera's image size, which calib.txt lacks, to the median of the first three valid image headers. Returns
/// false if no header is valid.
bool infer_image_size(const std::vector<NamedFile>& images, Camera& camera) {
  std::vector<std::pair<int, int>> sizes;
  for (const NamedFile& file : images) {
    try {
      const ImageSize size = read_image_size(file.path);
      sizes.emplace_back(size.width, size.height);
    } catch (const Error&) {
      continue;  // `read_frame` reports the error.
    }
    if (sizes.size() == 3 || (sizes.size() == 2 && sizes[0] == sizes[1])) break;
  }
  if (sizes.empty()) return false;
  if (sizes.size() == 3) std::ranges::sort(sizes);
  std::tie(camera.width, camera.height) = sizes[(sizes.size() - 1) / 2];
  return true;
}

/// Detects images that were resized or cropped after calibration, in which every cell would project to the wrong
/// pixels.
void check_principal_point(const fs::path& calibration, const fs::path& directory, const Camera& camera) {
  const float cx_fraction = camera.cx / static_cast<float>(camera.width);
  if (cx_fraction > 0.35F && cx_fraction < 0.65F && camera.cy < static_cast<float>(camera.height)) return;
  throw make_file_error(
      calibration, std::format("the principal point ({:.0f}, {:.0f}) is far from the centre of the images in {}, which "
                               "are {} x {} pixels; if they were resized or cropped, set `cameras` in a --config file",
                               camera.cx, camera.cy, directory.string(), camera.width, camera.height));
}

void check_kitti_camera(const fs::path& calibration, const Camera& camera) {
  Config config;
  config.cameras = {camera};
  try {
    validate(config);
  } catch (const Error& error) {
    throw make_file_error(calibration, error.what());
  }
}

std::vector<CameraSource> read_kitti_cameras(const fs::path& sequence_directory, std::vector<std::string>& warnings) {
  const fs::path calibration = sequence_directory / "calib.txt";
  std::vector<CameraSource> sources;
  for (int index = 0; index < kMaxCameras; ++index) {
    const fs::path directory = sequence_directory / get_kitti_image_directory(index);
    const std::vector<NamedFile> images = list_camera_images(directory);
    if (images.empty()) continue;
    if (!exists(calibration)) {
      warnings.push_back(
          directory.string() +
          ": ignored for the scans, because there is no calib.txt and no `cameras` setting in a --config file");
      continue;
    }
    Camera camera = read_kitti_camera(calibration, kFirstKittiColorCamera + index);
    if (infer_image_size(images, camera)) {
      check_principal_point(calibration, directory, camera);
    } else {
      // Every image is corrupt. A placeholder size lets `read_frame` report each one.
      camera.width = static_cast<int>(2 * camera.cx) + 1;
      camera.height = static_cast<int>(2 * camera.cy) + 1;
    }
    check_kitti_camera(calibration, camera);
    sources.push_back({get_kitti_image_directory(index), camera});
  }
  return sources;
}

void add_image_only_frames(const fs::path& sequence_directory, const std::vector<NamedFile>& images,
                           std::vector<FrameFiles>& frames) {
  std::map<std::string, fs::path> masks = index_by_stem(list_camera_images(sequence_directory / "masks"));
  for (const NamedFile& image : images) frames.push_back({image.stem, {}, {image.path}, {}, masks[image.stem]});
}

std::vector<NamedFile> list_sequence_scans(const fs::path& input) {
  if (!is_existing_directory(input)) return {};
  return list_scans_in_directory(is_existing_directory(input / "velodyne") ? input / "velodyne" : input);
}

Sequence make_scan_sequence(const fs::path& input, const std::vector<NamedFile>& scans) {
  Sequence sequence;
  for (const NamedFile& scan : scans) {
    const fs::path labels = get_labels_path(input, scan);
    sequence.frames.push_back({scan.stem, scan.path, {}, exists(labels) ? labels : fs::path{}, {}});
  }
  return sequence;
}

Sequence make_sequence_with_cameras(const fs::path& input, const std::vector<NamedFile>& scans,
                                    std::vector<CameraSource> sources) {
  Sequence sequence = make_scan_sequence(input, scans);
  if (sources.empty()) sources = read_kitti_cameras(input, sequence.warnings);
  for (const CameraSource& source : sources) {
    sequence.cameras.push_back(source.camera);
    std::map<std::string, fs::path> images = index_by_stem(list_camera_images(input / source.directory));
    if (images.empty()) sequence.warnings.push_back((input / source.directory).string() + ": no images found");
    for (FrameFiles& frame : sequence.frames) frame.images.push_back(images[frame.stem]);
  }

  std::vector<NamedFile> unpaired_images =
      list_camera_images(input / (sources.empty() ? get_kitti_image_directory(0) : sources.front().directory));
  const std::map<std::string, fs::path> scan_paths = index_by_stem(scans);
  std::erase_if(unpaired_images, [&](const NamedFile& image) { return scan_paths.contains(image.stem); });
  add_image_only_frames(input, unpaired_images, sequence.frames);
  return sequence;
}

}  // namespace

Sequence list_sequence(const fs::path& input, const std::vector<CameraSource>& configured_cameras) {
  Sequence sequence;
  if (!is_existing_directory(input)) {
    std::error_code error;
    if (!fs::exists(fs::status(input, error))) throw make_file_error(input, "cannot read the file: " + error.message());
    if (const std::optional<std::string> stem = get_image_stem(input)) {
      sequence.frames.push_back({*stem, {}, {input}, {}, {}});
    } else {
      sequence.frames.push_back({get_scan_stem(input).value_or(input.stem().string()), input, {}, {}, {}});
    }
    return sequence;
  }

  const std::vector<NamedFile> scans = list_sequence_scans(input);
  if (!scans.empty()) return make_sequence_with_cameras(input, scans, configured_cameras);
  for (const fs::path& directory : {input / "images", input / get_kitti_image_directory(0), input}) {
    add_image_only_frames(input, list_camera_images(directory), sequence.frames);
    if (!sequence.frames.empty()) return sequence;
  }
  throw make_file_error(input, std::format("no scans or images found; expected a scan ({}), an image ({}), a directory "
                                           "of them, or a sequence with velodyne/ or images/",
                                           kScanExtensions, kImageExtensions));
}

Sequence list_sequence_without_cameras(const fs::path& input) {
  const std::vector<NamedFile> scans = list_sequence_scans(input);
  return scans.empty() ? list_sequence(input) : make_scan_sequence(input, scans);
}

void drop_image_only_frames(Sequence& sequence) {
  while (!sequence.frames.empty() && !sequence.frames.back().has_scan()) sequence.frames.pop_back();
}

Frame FrameData::view() const {
  Frame frame{scan.view(), {}, T_world_robot, time_s};
  for (std::size_t i = 0; i < images.size(); ++i) frame.images.at(i) = images[i].view();
  return frame;
}

void read_frame(const FrameFiles& files, const std::vector<Camera>& cameras, FrameData& data) {
  data.T_world_robot = files.T_world_robot;
  data.time_s = files.time_s;
  if (files.has_scan()) {
    data.scan.pose_time_s = files.time_s;
    read_scan(files.scan, data.scan);
  } else {
    data.scan.values.clear();
  }
  data.images.assign(files.images.size(), {});
  for (std::size_t i = 0; i < files.images.size(); ++i) {
    if (files.images[i].empty()) continue;
    const Image& image = data.images[i] = read_image(files.images[i]);
    if (files.has_scan() && (image.width != cameras.at(i).width || image.height != cameras.at(i).height)) {
      throw make_file_error(files.images[i],
                            std::format("image size {} x {} differs from the calibrated size of its camera, {} x {}",
                                        image.width, image.height, cameras[i].width, cameras[i].height));
    }
  }
}

const Result& process_frame(Pipeline& pipeline, const FrameData& frame) {
  return frame.scan.size() > 0 ? pipeline.process(frame.view()) : pipeline.classify_image(frame.images.at(0).view());
}

}  // namespace tussock::io
