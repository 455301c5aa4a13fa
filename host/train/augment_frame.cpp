#include "train/augment_frame.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "sim/random.h"

namespace tussock::train {
namespace {

/// The two source pixels between which an output pixel is interpolated, along one axis.
struct InterpolationTap {
  int first;
  int second;
  float second_weight;

  int get_nearest() const { return second_weight < 0.5F ? first : second; }
};

struct Warp {
  std::vector<InterpolationTap> columns;
  std::vector<InterpolationTap> rows;
};

/// A fractional `shift_px` blurs the image.
std::vector<InterpolationTap> make_taps(int source_size, double scale, double shift_px) {
  std::vector<InterpolationTap> taps(std::clamp(static_cast<int>(source_size * scale), 1, kMaxImageSide));
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const double position = std::clamp((static_cast<double>(i) + 0.5) / scale - 0.5 + shift_px, 0.0, source_size - 1.0);
    const int first = static_cast<int>(position);
    taps[i] = {first, std::min(first + 1, source_size - 1), static_cast<float>(position - first)};
  }
  return taps;
}

Warp make_random_warp(const io::Image& image, bool keeps_calibration, sim::RandomGenerator& rng) {
  const double shift_px = rng.uniform(0, 0.5);
  const double max_scale = std::sqrt(static_cast<double>(kMaxImagePixels) / image.width / image.height);
  const double scale = keeps_calibration ? 1 : std::min(rng.uniform(0.5, 1.4), max_scale);
  // Vertical compression imitates the foreshortening of more distant ground.
  const double vertical_scale = keeps_calibration ? 1 : rng.uniform(0.7, 1);
  Warp warp{make_taps(image.width, scale, shift_px), make_taps(image.height, scale * vertical_scale, shift_px)};
  if (!keeps_calibration && rng.bernoulli(0.5)) std::ranges::reverse(warp.columns);
  return warp;
}

/// Resamples `image` bilinearly, and applies a random exposure and a random gain per channel.
io::Image augment_image(const io::Image& image, const Warp& warp, sim::RandomGenerator& rng) {
  const double exposure = rng.uniform(0.6, 1.3);
  std::array<float, 4> gains{};
  for (float& gain : gains) gain = static_cast<float>(exposure * rng.uniform(0.97, 1.03));
  const int channel_count = get_channel_count(image.format);
  io::Image result{static_cast<int>(warp.columns.size()), static_cast<int>(warp.rows.size()), image.format, {}};
  result.pixels.resize(warp.columns.size() * warp.rows.size() * channel_count);
  const auto interpolate = [](float first, float second, const InterpolationTap& tap) {
    return first + (second - first) * tap.second_weight;
  };
  std::vector<float> line(static_cast<std::size_t>(image.width) * channel_count);
  std::uint8_t* output = result.pixels.data();
  for (const InterpolationTap& row : warp.rows) {
    const std::uint8_t* upper = &image.pixels[row.first * line.size()];
    const std::uint8_t* lower = &image.pixels[row.second * line.size()];
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = interpolate(upper[i], lower[i], row);
    for (const InterpolationTap& column : warp.columns) {
      for (int channel = 0; channel < channel_count; ++channel) {
        const float value = interpolate(line[column.first * channel_count + channel],
                                        line[column.second * channel_count + channel], column);
        *output++ = static_cast<std::uint8_t>(std::min(value * gains[channel] + 0.5F, 255.0F));
      }
    }
  }
  return result;
}

io::Mask warp_mask(const io::Mask& mask, const Warp& warp) {
  io::Mask result{static_cast<int>(warp.columns.size()), static_cast<int>(warp.rows.size()), {}};
  for (const InterpolationTap& row : warp.rows) {
    for (const InterpolationTap& column : warp.columns) {
      result.ids.push_back(mask.at(column.get_nearest(), row.get_nearest()));
    }
  }
  return result;
}

}  // namespace

eval::LabelledFrame augment_frame(eval::LabelledFrame frame, std::uint64_t seed) {
  sim::RandomGenerator rng(seed);
  if (io::Scan& scan = frame.data.scan; rng.bernoulli(0.5)) {
    constexpr std::size_t kIntensityOffset = 3;
    for (std::size_t point = 0; point < scan.size(); ++point) {
      scan.values[point * scan.get_floats_per_point() + kIntensityOffset] = std::numeric_limits<float>::quiet_NaN();
    }
  }
  for (io::Image& image : frame.data.images) {
    if (image.pixels.empty()) continue;
    const Warp warp = make_random_warp(image, frame.has_scan, rng);
    image = augment_image(image, warp, rng);
    if (!frame.has_scan) frame.mask = warp_mask(frame.mask, warp);
  }
  return frame;
}

}  // namespace tussock::train
