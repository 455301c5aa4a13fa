// tussock doctor: describes the build and the hardware, and checks each back end on simulated frames.
#include <algorithm>
#include <format>
#include <memory>
#include <print>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "eval/result_difference.h"
#include "io/format_join.h"
#include "report/reports.h"
#include "sim/photo.h"
#include "sim/scan.h"
#include "sim/scenes.h"
#include "tussock/build_info.h"
#include "tussock/obstacle_model.h"
#include "tussock/pipeline.h"
#include "tussock/settings.h"
#include "tussock/terrain_model.h"

namespace tussock::cli {
namespace {

void print_line(const char* label, const std::string& text) {
  std::print("{}", report::format_labelled_line(label, text));
}

/// Returns `passed`.
bool print_check_result(bool passed, const std::string& text) {
  print_line(passed ? "ok" : "FAILED", text);
  return passed;
}

Camera make_check_camera() { return sim::pinhole_camera(480, 240, 85); }

struct SimulatedFrame {
  SimulatedFrame(const sim::Scene& scene, const sim::Pose& pose)
      : scan(sim::scan(scene, sim::hdl32e(), pose)), image(sim::photograph(scene, make_check_camera(), pose)) {
    T_world_robot.rows[0][3] = pose.position_m.x;
    T_world_robot.rows[1][3] = pose.position_m.y;
    T_world_robot.rows[2][3] = pose.position_m.z;
  }

  Frame view() const { return {scan.view(), {image.view()}, T_world_robot}; }

  sim::Scan scan;
  sim::Photo image;
  WorldPose T_world_robot;  ///< The rotation is the identity.
};

Config make_check_config(Backend backend, int thread_count, Method method = ObstacleConfig{}.method) {
  Config config;
  config.backend = backend;
  config.threads = thread_count;
  config.obstacles.method = method;
  config.cameras = {make_check_camera()};
  return config;
}

void print_build_info() {
  const BuildInfo build = build_info();
  print_line("Tussock", build.version);
  print_line("Built for", "CPU: " + build.simd_targets);
  print_line("", build.cuda_version.empty()
                     ? "CUDA: not built"
                     : std::format("CUDA {}: architectures {}", build.cuda_version, build.cuda_architectures));
  print_line("Obstacles", "The built-in model's training data: " + built_in_obstacle_model()->training_data);
  const std::shared_ptr<const TerrainModel> model = built_in_terrain_model();
  print_line("Terrain", model ? "The built-in model's classes: " + io::join(model->classes, ", ")
                              : "No built-in model, so terrain is not checked");
}

/// Prints a description of each back end, and returns whether CUDA is usable.
bool probe_backends() {
  print_line("Found", Pipeline(make_check_config(Backend::kCpu, 0)).backend_description());
  try {
    print_line("", Pipeline(make_check_config(Backend::kCuda, 0)).backend_description());
    return true;
  } catch (const Error& error) {
    print_line("", std::format("No usable GPU: {}", error.what()));
    return false;
  }
}

/// The bounds are loose, because this detects a broken build and does not measure accuracy.
bool check_against_ground_truth(const SimulatedFrame& frame) {
  constexpr double kMinRecall = 0.5;
  const sim::Scan& scan = frame.scan;
  Pipeline pipeline(make_check_config(Backend::kCpu, 0));
  const Result& result = pipeline.process(frame.view());
  const auto compute_recall = [&](auto is_positive_class, auto is_positive_label) {
    double positive_count = 0;
    double true_positive_count = 0;
    for (std::size_t i = 0; i < scan.points.size(); ++i) {
      if (!is_positive_class(scan.points[i].class_id)) continue;
      ++positive_count;
      if (is_positive_label(result.label[i])) ++true_positive_count;
    }
    return true_positive_count / std::max(positive_count, 1.0);
  };
  const double ground_recall = compute_recall(sim::is_ground, [](Label label) { return label == Label::kGround; });
  const double solid_recall = compute_recall(sim::is_solid, is_obstacle);
  const bool labels_passed =
      print_check_result(result.status == Status::kOk && ground_recall >= kMinRecall && solid_recall >= kMinRecall,
                         std::format("Simulated scan: status {}, ground recall {:.0f}%, obstacle recall {:.0f}%",
                                     name_of(result.status), 100 * ground_recall, 100 * solid_recall));
  if (pipeline.terrain_classes().empty()) return labels_passed;
  const Span<std::uint8_t> cells = result.terrain_grid.terrain;
  const auto classified_count = std::ranges::count_if(cells, [](std::uint8_t id) { return id != 0; });
  const bool terrain_passed = print_check_result(result.cameras[0] == CameraStatus::kOk && classified_count > 0,
                                                 std::format("Simulated image: status {}, {} terrain cells classified",
                                                             name_of(result.cameras[0]), classified_count));
  return labels_passed && terrain_passed;
}

/// Compares `backend`, with two threads, bitwise against one CPU thread, for each obstacle method.
bool check_against_single_thread(const char* subject, Backend backend, std::span<const SimulatedFrame> frames) {
  bool passed = true;
  for (std::size_t index = 0; index < kMethodNames.size(); ++index) {
    const auto method = static_cast<Method>(index);
    Pipeline reference(make_check_config(Backend::kCpu, 1, method));
    Pipeline candidate(make_check_config(backend, 2, method));
    std::string difference;
    for (const SimulatedFrame& frame : frames) {
      difference = eval::describe_result_difference(reference.process(frame.view()), candidate.process(frame.view()));
      if (!difference.empty()) break;
    }
    if (difference.empty() && !reference.terrain_classes().empty()) {
      const ImageView image = frames.front().image.view();
      difference = eval::describe_result_difference(reference.classify_image(image), candidate.classify_image(image));
    }
    passed &= print_check_result(difference.empty(),
                                 std::format("{} against one CPU thread, method {}: {}", subject, kMethodNames[index],
                                             difference.empty() ? "bit-identical" : difference));
  }
  return passed;
}

}  // namespace

int execute_doctor() {
  print_build_info();
  const bool has_gpu = probe_backends();

  // The second frame replays the CUDA graph, scrolls the map, and exposes stale state from the first frame.
  const sim::Scene scene = sim::demo_scene();
  const std::vector<SimulatedFrame> frames{{scene, sim::pose_above(scene.ground)},
                                           {scene, sim::pose_above(scene.ground, {2, 0})}};
  std::print("\n");
  bool passed = check_against_ground_truth(frames.front());
  passed &= check_against_single_thread("Two threads", Backend::kCpu, frames);
  if (has_gpu) {
    passed &= check_against_single_thread("The GPU", Backend::kCuda, frames);
  } else {
    print_line("skipped", "The GPU against the CPU");
  }
  return passed ? kExitSuccess : kExitFailure;
}

}  // namespace tussock::cli
