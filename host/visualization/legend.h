#pragma once

#include <string>
#include <vector>

#include "visualization/canvas.h"
#include "visualization/palette.h"

namespace tussock::visualization {

/// Colour swatches with names, wrapped to a width in pixels.
class Legend {
 public:
  static constexpr int kMargin = 16;

  explicit Legend(int width) : width_(width) {}

  /// Characters of `name` that the font lacks are drawn as question marks.
  void add_entry(PaletteIndex color, std::string name);
  /// Includes the top and bottom margins.
  int height() const { return cursor_y_ + Canvas::kTextHeight + kMargin; }
  /// Draws the legend with its top edge at the row `top`.
  void draw(Canvas& canvas, int top = 0) const;

 private:
  struct Entry {
    int x;
    int y;
    PaletteIndex color;
    std::string name;
  };

  int width_;
  int cursor_x_ = kMargin;
  int cursor_y_ = kMargin;
  std::vector<Entry> entries_;
};

}  // namespace tussock::visualization
