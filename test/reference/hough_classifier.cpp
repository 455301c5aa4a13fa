#include "reference/hough_classifier.h"

#include <algorithm>

#include "reference/cells.h"
#include "reference/detectors.h"
#include "reference/edges.h"

namespace tussock::reference {

HoughClassifierResult run_hough_classifier(const Details& details, const Config& config, int max_column_span,
                                           int max_row_span) {
  Details image = copy_range_image(details);
  connect_pixels(image, config.connectivity);
  extend_edges(image, config.edges.roughness_m, max_column_span, max_row_span);
  measure_steepness(image);

  const PixelFinder finder(image);
  std::vector<std::optional<float>> evidence(image.pixels.size());
  std::vector<float> cell_counts(image.pixels.size());
  for (const int center : select_greedy_centers(image, config)) {
    const Details::Pixel& pixel = image.pixels[center];
    const std::vector<int> members =
        finder.find_in_cylinder(pixel.position_m, config.cells.radius_m, config.cells.height_m);
    const int member_count = static_cast<int>(members.size());
    if (member_count < config.cells.min_pixels) continue;

    const Responses responses = compute_detector_responses(image, pixel.position_m, members, config);
    const Responses log_ratios = compute_log_likelihood_ratios(responses, pixel.range_m, config);
    const float cell_evidence = std::ranges::max(log_ratios) - config.obstacles.solid_above_log_ratio;
    image.cells.push_back({pixel.point, pixel.position_m, member_count, responses, 0, cell_evidence});
    for (const int member : members) {
      const float mean = evidence[member].value_or(0);
      evidence[member] = mean + (cell_evidence - mean) / ++cell_counts[member];
    }
  }
  return {image, evidence};
}

}  // namespace tussock::reference
