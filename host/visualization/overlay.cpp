#include "visualization/overlay.h"

namespace tussock::visualization {

Legend make_terrain_legend(int width, const ClassNames& classes, bool include_obstacles) {
  Legend legend(width);
  for (std::size_t i = 0; i < classes.size(); ++i) {
    legend.add_entry(get_terrain_color(static_cast<int>(i) + 1), classes[i]);
  }
  if (include_obstacles) legend.add_entry(kObstacleCellColor, "obstacle");
  return legend;
}

PaletteIndex get_cell_color(const TerrainGrid& grid, std::size_t cell_index) {
  return grid.obstacle[cell_index] != 0 ? kObstacleCellColor : get_terrain_color(grid.terrain[cell_index]);
}

io::Image blend_overlay(const io::Image& image, const Canvas& overlay, float opacity, const Legend& legend) {
  const std::vector<Rgb> colors = make_palette();
  Canvas legend_canvas(image.width, legend.height());
  legend.draw(legend_canvas);

  io::Image blended{image.width, legend_canvas.height() + image.height, PixelFormat::kRgb, {}};
  blended.pixels.reserve(std::size_t{3} * blended.width * blended.height);
  for (int y = 0; y < legend_canvas.height(); ++y) {
    for (int x = 0; x < legend_canvas.width(); ++x) {
      for (const std::uint8_t channel : colors[legend_canvas.at(x, y)]) blended.pixels.push_back(channel);
    }
  }
  const std::uint8_t* source = image.pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const float alpha = overlay.at(x, y) == kBackgroundColor ? 0 : opacity;
      for (const float channel : colors[overlay.at(x, y)]) {
        blended.pixels.push_back(
            static_cast<std::uint8_t>(alpha * channel + (1 - alpha) * static_cast<float>(*source++)));
      }
    }
  }
  return blended;
}

}  // namespace tussock::visualization
