// Times the reference implementation of the Hough classifier, from connectivity to labels, interleaved with the same
// stages of the library.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <utility>

#include "cases.h"
#include "reference/hough_classifier.h"
#include "tussock/pipeline.h"

namespace tussock::bench {
namespace {

Step make_hough_step(const Workload& workload) {
  Config config = make_config(workload, Backend::kCpu, 1);
  config.obstacles.method = Method::kPaper;
  config.terrain.enabled = false;
  config.map.enabled = false;
  const Frame frame = workload.get_frames().front();
  const auto pipeline = std::make_shared<Pipeline>(config);
  pipeline->process(frame);
  const Details details = pipeline->details();
  std::array<int, 4> max_edge_pixels{};  // Indexed by `Details::Direction`.
  for (const Details::Pixel& pixel : details.pixels) {
    for (int i = 0; i < 4; ++i) max_edge_pixels[i] = std::max<int>(max_edge_pixels[i], pixel.edge_pixels[i]);
  }

  return [=](Samples& samples) {
    samples["total_ms"].push_back(measure_wall_time_ms([&] {
      benchmark::DoNotOptimize(reference::run_hough_classifier(details, config, max_edge_pixels[Details::kRight],
                                                               max_edge_pixels[Details::kDown]));
    }));
    const StageTimes& stage_ms = pipeline->process(frame).stage_ms;
    samples["library_total_ms"].push_back(std::accumulate(&stage_ms[std::to_underlying(Stage::kConnectivity)],
                                                          &stage_ms[std::to_underlying(Stage::kLabels)] + 1, 0.0));
  };
}

}  // namespace

void add_hough_baseline(const Workload& workload, Cases& cases) {
  if (!workload.has_scans || !workload.cameras.empty()) return;
  cases["plain_paper/" + workload.name] = [=] { return make_hough_step(workload); };
}

}  // namespace tussock::bench
