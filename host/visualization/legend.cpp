#include "visualization/legend.h"

#include <utility>

namespace tussock::visualization {
namespace {

constexpr int kSwatchSize = Canvas::kTextHeight;
constexpr int kSwatchGap = 8;

}  // namespace

void Legend::add_entry(PaletteIndex color, std::string name) {
  name = replace_unprintable(std::move(name));
  const int width = kSwatchSize + kSwatchGap + Canvas::measure_text_width(name);
  if (cursor_x_ > kMargin && cursor_x_ + width > width_ - kMargin) {
    cursor_x_ = kMargin;
    cursor_y_ += kSwatchSize + kSwatchGap;
  }
  entries_.push_back({cursor_x_, cursor_y_, color, std::move(name)});
  cursor_x_ += width + 28;
}

void Legend::draw(Canvas& canvas, int top) const {
  for (const Entry& entry : entries_) {
    canvas.fill({entry.x, top + entry.y - 1, kSwatchSize, kSwatchSize}, entry.color);
    canvas.draw_text(entry.x + kSwatchSize + kSwatchGap, top + entry.y, entry.name, kTextColor);
  }
}

}  // namespace tussock::visualization
