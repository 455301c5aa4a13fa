#include "visualization/error_view.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "visualization/legend.h"
#include "visualization/scan_panels.h"

namespace tussock::visualization {
namespace {

/// Indexed by `PointOutcome`.
constexpr std::array kOutcomeNames{"Person missed", "Solid called foliage", "Solid called ground", "False obstacle",
                                   "Solid found",   "Foliage passable",     "Ground passable",     "Not scored"};

Legend make_outcome_legend(std::span<const PointOutcome> outcomes, int width) {
  Legend legend(width);
  for (std::size_t i = 0; i < kOutcomeNames.size(); ++i) {
    const auto outcome = static_cast<PointOutcome>(i);
    legend.add_entry(get_outcome_color(outcome),
                     std::format("{}: {}", kOutcomeNames[i], std::ranges::count(outcomes, outcome)));
  }
  return legend;
}

Details make_pixel_per_point(std::span<const Eigen::Vector3f> level_points_m) {
  Details details;
  for (const Eigen::Vector3f& point_m : level_points_m) {
    details.pixels.push_back({.point = static_cast<int>(details.pixels.size()), .position_m = point_m});
  }
  return details;
}

}  // namespace

PaletteIndex get_outcome_color(PointOutcome outcome) {
  const std::array<PaletteIndex, kOutcomeNames.size()> colors{kObservedMovingObjectColor,
                                                              get_range_band_color(0),
                                                              get_range_band_color(4),
                                                              get_range_band_color(2),
                                                              get_label_color(Label::kFlatObstacle, 0.2F),
                                                              get_label_color(Label::kFoliage, 0),
                                                              get_label_color(Label::kGround, 0),
                                                              kGuideColor};
  return colors.at(std::to_underlying(outcome));
}

Canvas draw_errors(const Details& details, std::span<const PointOutcome> outcomes,
                   std::span<const Eigen::Vector3f> level_points_m, const std::string& title, float max_range_m) {
  constexpr int kInset = Legend::kMargin;
  constexpr int kLineHeight = kInset + Canvas::kTextHeight;
  constexpr int kSide = 720;
  constexpr int kWidth = 2 * kSide + 3 * kInset;
  const Legend legend = make_outcome_legend(outcomes, kWidth);
  const Box wide_view{kInset, 2 * kLineHeight + legend.height(), kSide, kSide};
  const Box close_view{2 * kInset + kSide, wide_view.y, kSide, kSide};
  const Box range_view{kInset, wide_view.y + kSide + kLineHeight + 4, kWidth - 2 * kInset, 256};

  Canvas canvas(kWidth, range_view.y + range_view.height + kInset);
  canvas.draw_text(kInset, kInset, replace_unprintable(title), kTextColor);
  legend.draw(canvas, kLineHeight);
  const auto get_color = [outcomes](const Details::Pixel& pixel) { return get_outcome_color(outcomes[pixel.point]); };
  const Details all_points = make_pixel_per_point(level_points_m);
  draw_top_view(all_points, get_color, max_range_m, wide_view, canvas);
  draw_top_view(all_points, get_color, max_range_m / 3, close_view, canvas);
  draw_range_view(details, get_color, range_view, canvas);
  return canvas;
}

}  // namespace tussock::visualization
