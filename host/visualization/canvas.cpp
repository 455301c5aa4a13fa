#include "visualization/canvas.h"

#include <stb/stb_easy_font.h>

#include <algorithm>
#include <array>

#include "io/image.h"

namespace tussock::visualization {
namespace {

constexpr int kTextScale = 2;

/// stb_easy_font's vertex layout. Each stroke of a glyph is an axis-aligned quad, clockwise from its top left corner.
struct Vertex {
  float x, y, z;
  std::array<unsigned char, 4> color;
};
using Stroke = std::array<Vertex, 4>;

int font_units_to_pixels(float font_units) { return static_cast<int>(font_units) * kTextScale; }

}  // namespace

std::string replace_unprintable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char character) { return character < ' ' || character > '~'; }, '?');
  return text;
}

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(get_pixel_index(0, height), kBackgroundColor) {}

void Canvas::fill(const Box& box, PaletteIndex color) {
  const int left = std::max(box.x, 0);
  const int right = std::min(box.x + box.width, width_);
  const int bottom = std::min(box.y + box.height, height_);
  for (int y = std::max(box.y, 0); y < bottom; ++y) {
    PaletteIndex* row = &pixels_[get_pixel_index(0, y)];
    for (int x = left; x < right; ++x) row[x] = std::max(row[x], color);
  }
}

void Canvas::draw_text(int x, int y, std::string text, PaletteIndex color) {
  constexpr std::size_t kMaxStrokesPerGlyph = 16;
  std::vector<Stroke> strokes(text.size() * kMaxStrokesPerGlyph);
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  for (const Stroke& stroke : strokes) {
    const Vertex& top_left = stroke[0];
    const Vertex& bottom_right = stroke[2];
    fill({x + font_units_to_pixels(top_left.x), y + font_units_to_pixels(top_left.y),
          font_units_to_pixels(bottom_right.x - top_left.x), font_units_to_pixels(bottom_right.y - top_left.y)},
         color);
  }
}

int Canvas::measure_text_width(std::string text) { return stb_easy_font_width(text.data()) * kTextScale; }

std::string Canvas::to_png() const {
  return io::encode_png(ImageView::packed(pixels_.data(), width_, height_, PixelFormat::kGrey), make_palette());
}

}  // namespace tussock::visualization
