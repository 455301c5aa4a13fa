#include "reference/edges.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "common/angles.h"

namespace tussock::reference {
namespace {

using Pixel = Details::Pixel;
using Kind = Details::PixelKind;

template <class Visitor>
void for_each_object_pixel(Details& image, const Visitor& visit) {
  for (int row = 0; row < image.rows; ++row) {
    for (int column = 0; column < image.columns; ++column) {
      Pixel& pixel = image.pixels[row * image.columns + column];
      if (pixel.kind == Kind::kObject) visit(pixel, row, column);
    }
  }
}

bool passes_midpoint_test(const Pixel& previous, const Pixel& pixel, const Pixel& next,
                          const ConnectivityConfig& config) {
  const float tr3 = config.midpoint_tolerance_m + config.midpoint_tolerance_per_m * pixel.range_m;
  return previous.kind != Kind::kEmpty && next.kind != Kind::kEmpty &&
         std::abs(pixel.range_m - (previous.range_m + next.range_m) / 2) < tr3;
}

Eigen::Vector3d compute_offset(const Pixel& from, const Pixel& to) {
  return (to.position_m - from.position_m).cast<double>();
}

}  // namespace

Details copy_range_image(const Details& details) {
  Details image{details.rows, details.columns, {}, {}};
  for (const Pixel& pixel : details.pixels) {
    image.pixels.push_back({pixel.kind, pixel.point, pixel.position_m, pixel.range_m, pixel.height_m});
  }
  return image;
}

const Pixel& get_neighbor(const Details& image, int row, int column, int direction, int step_count) {
  static const Pixel kEmptyPixel;
  if (direction == Details::kLeft) return image.at(row, column - step_count);
  if (direction == Details::kRight) return image.at(row, column + step_count);
  row += direction == Details::kUp ? -step_count : step_count;
  return row < 0 || row >= image.rows ? kEmptyPixel : image.at(row, column);
}

void connect_pixels(Details& image, const ConnectivityConfig& config) {
  for_each_object_pixel(image, [&](Pixel& pixel, int row, int column) {
    for (int direction = 0; direction < 4; ++direction) {
      const auto step_to = [&](int step_count) -> const Pixel& {
        return get_neighbor(image, row, column, direction, step_count);
      };
      const float gap = std::abs(step_to(1).range_m - pixel.range_m);
      if (step_to(1).kind != Kind::kObject || gap > config.separate_above_m) continue;
      pixel.connected[direction] = gap < config.connect_below_m ||
                                   passes_midpoint_test(step_to(-1), pixel, step_to(1), config) ||
                                   passes_midpoint_test(pixel, step_to(1), step_to(2), config);
    }
  });
}

void extend_edges(Details& image, float roughness_m, int max_column_span, int max_row_span) {
  for_each_object_pixel(image, [&](Pixel& pixel, int row, int column) {
    for (int direction = 0; direction < 4; ++direction) {
      const auto step_to = [&](int step_count) -> const Pixel& {
        return get_neighbor(image, row, column, direction, step_count);
      };
      const int max_span = direction == Details::kLeft || direction == Details::kRight ? max_column_span : max_row_span;
      for (int length = 1; length <= max_span && step_to(length - 1).connected[direction]; ++length) {
        const Eigen::Vector3d unit_edge = compute_offset(pixel, step_to(length)).normalized();
        double max_distance_m = 0;
        for (int step = 1; step < length; ++step) {
          max_distance_m = std::max(max_distance_m, compute_offset(pixel, step_to(step)).cross(unit_edge).norm());
        }
        if (max_distance_m <= roughness_m) pixel.edge_pixels[direction] = static_cast<std::uint8_t>(length);
      }
    }
  });
}

void measure_steepness(Details& image) {
  for_each_object_pixel(image, [&](Pixel& pixel, int row, int column) {
    const auto get_edge = [&](int direction) {
      return compute_offset(pixel, get_neighbor(image, row, column, direction, pixel.edge_pixels[direction]));
    };
    double min_angle_deg = 90;
    for (const int vertical : {Details::kUp, Details::kDown}) {
      for (const int horizontal : {Details::kLeft, Details::kRight}) {
        const Eigen::Vector3d normal = get_edge(horizontal).cross(get_edge(vertical)).normalized();
        const double angle_deg = degrees(std::asin(std::abs(normal.z())));
        if (normal.isZero() || angle_deg > min_angle_deg) continue;
        min_angle_deg = angle_deg;
        pixel.normal = normal.cast<float>();
      }
    }
    for (const int vertical : {Details::kUp, Details::kDown}) {
      if (pixel.edge_pixels[vertical] == 0) continue;
      min_angle_deg = std::min(min_angle_deg, degrees(std::acos(std::abs(get_edge(vertical).normalized().z()))));
    }
    if (pixel.normal.dot(pixel.position_m) > 0) pixel.normal = -pixel.normal;
    pixel.steepness_deg = static_cast<float>(min_angle_deg);
  });
}

}  // namespace tussock::reference
