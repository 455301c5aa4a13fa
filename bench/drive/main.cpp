// Closed-loop benchmark: drives a simulated robot through random obstacle courses using only the cost map.
#include <CLI/CLI.hpp>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <format>
#include <future>
#include <print>
#include <string>
#include <utility>
#include <vector>

#include "drive.h"
#include "visualization.h"

namespace {

using tussock::sim::GrassDensity;

struct Options {
  std::int64_t seed = 0;
  int course_count = 1;
  bool use_dense_grass = false;
  bool all_lethal = false;
  drive::Disturbances disturbances;
  int job_count = 1;
  int thread_count = 0;
  std::string image_path;
};

constexpr std::array kOutcomeNames{"finished", "stuck", "hit a solid obstacle", "fell in the ditch"};

/// Drives the course with the seed `options.seed + course_index`, and prints its result.
drive::Outcome run_course(const Options& options, int course_index) {
  tussock::Config config = drive::make_robot_config();
  config.threads = options.thread_count == 0 && options.job_count > 1 ? 1 : options.thread_count;
  if (options.all_lethal) config.robot.max_foliage_height_m = config.robot.clearance_m;
  tussock::Pipeline pipeline(config);

  const std::int64_t seed = options.seed + course_index;
  const tussock::sim::ObstacleCourse course =
      tussock::sim::make_random_course(seed, options.use_dense_grass ? GrassDensity::kDense : GrassDensity::kSparse);
  const drive::DriveResult result = drive::drive_course(course, options.disturbances, seed, pipeline);
  std::string summary = std::format("course {}: {} at ({:.1f}, {:.1f}) after {} scans", seed,
                                    kOutcomeNames[std::to_underlying(result.outcome)], result.trajectory.back().x,
                                    result.trajectory.back().y, result.scan_count);
  if (result.reset_count > 0) summary += std::format("; {} map resets", result.reset_count);
  if (result.min_person_distance_m) summary += std::format("; nearest person {:.1f} m", *result.min_person_distance_m);
  std::print("{}\n{}", summary, result.collision_report);  // A single call keeps the lines of concurrent courses apart.
  std::fflush(stdout);
  if (course_index == 0 && !options.image_path.empty()) drive::write_visualization(options.image_path, result);
  return result.outcome;
}

void drive_courses(const Options& options) {
  std::array<std::atomic<int>, kOutcomeNames.size()> counts{};
  std::atomic<int> next_index = 0;
  const auto run_job = [&] {
    for (int i = next_index++; i < options.course_count; i = next_index++)
      ++counts[std::to_underlying(run_course(options, i))];
  };
  std::vector<std::future<void>> jobs(options.job_count);
  for (std::future<void>& job : jobs) job = std::async(std::launch::async, run_job);
  for (std::future<void>& job : jobs) job.get();
  std::println("finished {}, stuck {}, collisions {}", counts[0].load(), counts[1].load(), counts[2] + counts[3]);
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app{"Drives a simulated robot through tall grass, past a ditch and under trees"};
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", options.seed, "Seed of the first course; each further course uses the next seed")
      ->check(CLI::Range(0, 1000000000));
  app.add_option("--courses", options.course_count, "Number of courses to drive")->check(CLI::Range(1, 1000000));
  app.add_flag("--rank", options.use_dense_grass, "Use taller, denser grass and thinner posts");
  app.add_flag("--all-lethal", options.all_lethal, "Treat all foliage above the robot's clearance as lethal");
  app.add_flag("--pose-noise", options.disturbances.has_pose_noise, "Add white noise to the reported poses");
  app.add_flag("--dropout", options.disturbances.has_dropout,
               "Drop 10% of the returns, and a 60 degree sector in one scan of five");
  app.add_flag("--person", options.disturbances.has_person, "Add a person who crosses and follows the robot's route");
  app.add_option("--jobs", options.job_count, "Number of courses to drive in parallel")->check(CLI::Range(1, 256));
  app.add_option("--threads", options.thread_count,
                 "Number of pipeline threads; 0 means one per core, up to eight, or one per job with --jobs");
  app.add_option("--picture", options.image_path, "Write a PNG image of the first course and its final map")
      ->type_name("FILE");
  CLI11_PARSE(app, argc, argv);
  drive_courses(options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tussock_drive: %s\n", error.what());
  return 1;
}
