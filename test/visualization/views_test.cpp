#include <png.h>

#include <algorithm>

#include <gtest/gtest.h>

#include "sim/photo.h"
#include "support/poses.h"
#include "visualization/map_views.h"
#include "visualization/scan_panels.h"
#include "visualization/terrain_views.h"

namespace tussock::visualization {
namespace {

constexpr Box kBox{0, 30, 104, 104};

/// Returns a range image of one row and eight columns, with one return on the x axis and one on the y axis.
Details make_details_with_two_returns() {
  Details details{1, 8, std::vector<Details::Pixel>(8), {}};
  details.pixels[3].point = 0;
  details.pixels[3].position_m = {5, 0, 0};
  details.pixels[5].point = 1;
  details.pixels[5].position_m = {0, 5, 0};
  for (Details::Pixel& pixel : details.pixels) pixel.height_m = 2;
  return details;
}
constexpr std::array kLabels{Label::kFoliage, Label::kFlatObstacle};

TEST(Visualization, TopViewHasXUpAndYLeft) {
  Canvas canvas(104, 134);
  draw_top_view(make_details_with_two_returns(), {kLabels.data(), 2}, 10, kBox, canvas);
  EXPECT_EQ(canvas.at(52, 82 - 25), get_label_color(Label::kFoliage));
  EXPECT_EQ(canvas.at(52 - 25, 82), get_label_color(Label::kFlatObstacle));
}

TEST(Visualization, RangeViewHasXInTheCenterAndYLeft) {
  Canvas canvas(104, 134);
  Details details = make_details_with_two_returns();
  details.pixels[7].point = 0;  // A return behind the lidar makes the view a full turn.
  draw_range_view(details, {kLabels.data(), 2}, 10, kBox, canvas);
  EXPECT_EQ(canvas.at(52, 82), get_label_color(Label::kFoliage));
  EXPECT_EQ(canvas.at(26, 82), get_label_color(Label::kFlatObstacle));
  EXPECT_EQ(canvas.at(78, 82), kPanelColor);
}

TEST(Visualization, RangeViewEnlargesASector) {
  Canvas canvas(104, 134);
  draw_range_view(make_details_with_two_returns(), {kLabels.data(), 2}, 10, kBox, canvas);
  EXPECT_EQ(canvas.at(52, 82), get_label_color(Label::kFoliage));
  EXPECT_EQ(canvas.at(0, 82), get_label_color(Label::kFlatObstacle));
}

TEST(Visualization, GridOverlayAccountsForLidarTilt) {
  const std::uint8_t terrain = 3;
  const std::uint8_t zero = 0;
  const TerrainGrid grid{1, 1, 0.5F, 1.75F, -0.25F, {&terrain, 1}, {&zero, 1}, {&zero, 1}};
  // A roll of 90 degrees and a pitch of 45 degrees point the camera at the cell, which is 2 m ahead and 2 m below.
  const float sine = 0.70710678F;
  Transform T_level_lidar;
  auto& T = T_level_lidar.rows;
  T[0][0] = T[0][1] = T[2][1] = sine;
  T[2][0] = -sine;
  T[1][1] = T[2][2] = 0;
  T[1][2] = -1;
  const io::Image black{41, 41, PixelFormat::kRgb, std::vector<std::uint8_t>(std::size_t{3} * 41 * 41)};
  const io::Image overlay =
      draw_grid_overlay(black, sim::pinhole_camera(41, 41, 60, {{0, 0, 0}}), T_level_lidar, {-2}, grid, {});
  const auto get_green = [&](int x, int y) { return overlay.pixels[3 * ((overlay.height - 41 + y) * 41 + x) + 1]; };
  EXPECT_GT(get_green(20, 20), 50);
  EXPECT_EQ(get_green(20, 12) + get_green(20, 28) + get_green(12, 20) + get_green(28, 20), 0);
}

TEST(Visualization, FoliageNeverHidesAnObstacle) {
  Canvas canvas(1, 1);
  canvas.fill({-5, -5, 10, 10}, get_label_color(Label::kCurvedObstacle, 0));
  canvas.fill({0, 0, 1, 1}, get_label_color(Label::kFoliage, 5));
  EXPECT_EQ(canvas.at(0, 0), get_label_color(Label::kCurvedObstacle, 0));
}

TEST(Visualization, PngContainsThePaletteColors) {
  Canvas canvas(3, 2);
  canvas.fill({2, 1, 1, 1}, get_label_color(Label::kFoliage));
  const std::string png = canvas.to_png();

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  ASSERT_NE(png_image_begin_read_from_memory(&image, png.data(), png.size()), 0);
  image.format = PNG_FORMAT_RGB;
  std::vector<Rgb> pixels(std::size_t{image.width} * image.height);
  ASSERT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
  std::vector<Rgb> expected(6, make_palette()[kBackgroundColor]);
  expected.back() = make_palette()[get_label_color(Label::kFoliage)];
  EXPECT_EQ(pixels, expected);
}

/// Returns a square map that has only the layer `cost`, with cells of 0.2 m and its corner at the origin.
Map make_cost_only_map(int side, const std::vector<std::int8_t>& cost) {
  Map map;
  map.rows = map.columns = side;
  map.cell_size_m = 0.2F;
  map.cost = {cost.data(), cost.size()};
  return map;
}

TEST(Visualization, CostMapShowsASingleLethalCellAtAnyScale) {
  for (const int side : {24, 304, 1000}) {
    std::vector<std::int8_t> cost(static_cast<std::size_t>(side) * side, kHighestFreeCost);
    cost[side - 2] = kLethalCost;  // High x and minimum y, which is the top right corner of the panel.
    const Canvas canvas = draw_cost_map(make_cost_only_map(side, cost), {}, "");
    int lethal_pixel_count = 0;
    for (int y = 0; y < canvas.height() / 4; ++y) {
      for (int x = canvas.width() - 30; x < canvas.width(); ++x) {
        lethal_pixel_count += canvas.at(x, y) == kObstacleCellColor ? 1 : 0;
      }
    }
    EXPECT_GT(lethal_pixel_count, 0) << side;
  }
}

TEST(Visualization, CostMapHasAColorAndALegendEntryPerMovingValue) {
  const std::vector<std::int8_t> cost(4, kLethalCost);
  const std::array moving{kObservedMovingObject, kPossibleMovingObject, kNoMovingObject, kNoMovingObject};
  Map map = make_cost_only_map(2, cost);
  const Canvas static_canvas = draw_cost_map(map, {}, "");
  map.moving = {moving.data(), moving.size()};
  const Canvas canvas = draw_cost_map(map, {}, "");
  EXPECT_EQ(canvas.at(450, 500), kObservedMovingObjectColor);
  EXPECT_EQ(canvas.at(450, 200), kPossibleMovingObjectColor);
  EXPECT_EQ(canvas.at(150, 200), kObstacleCellColor);
  for (const PaletteIndex color : {kObservedMovingObjectColor, kPossibleMovingObjectColor}) {
    EXPECT_EQ(std::ranges::count(make_palette(), make_palette()[color]), 1);
    EXPECT_EQ(std::ranges::count(static_canvas.pixels(), color), Canvas::kTextHeight * Canvas::kTextHeight);
  }
}

TEST(Visualization, CostMapDrawsTheRobotInTheMapFrame) {
  const std::vector<std::int8_t> cost(400, kUnknownCost);
  Map map = make_cost_only_map(20, cost);
  const Canvas expected = draw_cost_map(map, test::to_world_pose({{1, 3, 0}, 0, 0, 30}), "");
  map.T_map_world.rows[1][1] = map.T_map_world.rows[2][2] = -1;
  const Canvas canvas = draw_cost_map(map, test::to_world_pose({{1, -3, 0}, 180, 0, -30}), "");
  EXPECT_TRUE(canvas.pixels() == expected.pixels());
}

}  // namespace
}  // namespace tussock::visualization
