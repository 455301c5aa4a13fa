#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "visualization/palette.h"

namespace tussock::visualization {

/// A rectangle in pixels. The origin is the top left corner of the canvas.
struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// Replaces the characters that the font lacks with question marks.
std::string replace_unprintable(std::string text);

/// An indexed-colour image, which compresses several times faster than RGB. Drawing is clipped to its bounds.
class Canvas {
 public:
  static constexpr int kTextHeight = 16;

  Canvas(int width, int height);

  int width() const { return width_; }
  int height() const { return height_; }
  PaletteIndex at(int x, int y) const { return pixels_[get_pixel_index(x, y)]; }
  /// In row-major order.
  const std::vector<PaletteIndex>& pixels() const { return pixels_; }

  /// Sets each pixel of `box` to the maximum of its value and `color`.
  void fill(const Box& box, PaletteIndex color);
  /// Draws one line of printable ASCII with its top left corner at (`x`, `y`).
  void draw_text(int x, int y, std::string text, PaletteIndex color);
  static int measure_text_width(std::string text);

  /// Returns the bytes of a PNG file.
  std::string to_png() const;

 private:
  std::size_t get_pixel_index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  int width_;
  int height_;
  std::vector<PaletteIndex> pixels_;
};

}  // namespace tussock::visualization
