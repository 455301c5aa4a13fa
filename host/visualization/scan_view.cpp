#include "visualization/scan_view.h"

#include <array>
#include <string>
#include <utility>

#include "visualization/legend.h"
#include "visualization/scan_panels.h"

namespace tussock::visualization {
namespace {

constexpr int kMargin = Legend::kMargin;
constexpr int kCaptionHeight = kMargin + Canvas::kTextHeight + 4;
constexpr int kTopViewSide = 616;
constexpr Box kWideView{kMargin, kMargin + Canvas::kTextHeight + kCaptionHeight + 4, kTopViewSide, kTopViewSide};
constexpr Box kCloseView{2 * kMargin + kTopViewSide, kWideView.y, kTopViewSide, kTopViewSide};
constexpr Box kRangeView{kMargin, kWideView.y + kTopViewSide + kCaptionHeight, 2 * kTopViewSide + kMargin, 192};
constexpr float kCloseZoom = 3;

constexpr std::array<std::pair<Label, const char*>, kLabelCount> kLabelLegend{
    {{Label::kGround, "Ground"},
     {Label::kFoliage, "Foliage"},
     {Label::kCurvedObstacle, "Curved obstacle"},
     {Label::kFlatObstacle, "Flat obstacle"},
     {Label::kUnknown, "Unknown"}}};

void draw_label_legend(Status status, Canvas& canvas) {
  Legend legend(canvas.width());
  for (const auto& [label, name] : kLabelLegend) legend.add_entry(get_label_color(label), name);
  legend.draw(canvas);
  if (status != Status::kOk) {
    const std::string warning = std::string("Status: ") + name_of(status);
    canvas.draw_text(canvas.width() - kMargin - Canvas::measure_text_width(warning), kMargin, warning, kTextColor);
  }
}

}  // namespace

Canvas draw_scan(const Details& details, const Result& result, float max_range_m) {
  Canvas canvas(kRangeView.width + 2 * kMargin, kRangeView.y + kRangeView.height + kMargin);
  draw_label_legend(result.status, canvas);
  draw_top_view(details, result.label, max_range_m, kWideView, canvas);
  draw_top_view(details, result.label, max_range_m / kCloseZoom, kCloseView, canvas);
  draw_range_view(details, result.label, max_range_m, kRangeView, canvas);
  return canvas;
}

}  // namespace tussock::visualization
