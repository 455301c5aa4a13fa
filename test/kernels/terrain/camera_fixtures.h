// Synthetic images, and a configuration that extracts terrain features without classifying them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "support/scans.h"
#include "tussock/terrain_model.h"
#include "tussock/terrain_samples.h"

namespace tussock::test {

struct RgbColor {
  int red, green, blue;
};

struct SyntheticImage {
  int width;
  int height;
  std::vector<std::uint8_t> rgb;

  /// `compute_color(x, y)` returns the `RgbColor` of a pixel. Its channels are stored modulo 256.
  template <class ColorFunction>
  SyntheticImage(int column_count, int row_count, const ColorFunction& compute_color)
      : width(column_count), height(row_count) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const RgbColor color = compute_color(x, y);
        for (const int value : {color.red, color.green, color.blue}) rgb.push_back(static_cast<std::uint8_t>(value));
      }
    }
  }

  ImageView view() const { return ImageView::packed(rgb.data(), width, height, PixelFormat::kRgb); }
};

inline RgbColor make_grey(int grey_level) { return {grey_level, grey_level, grey_level}; }

/// Returns deterministic white noise in [0, 255].
inline int compute_noise(int x, int y) {
  const std::uint32_t hash = (x * 0x9E3779B1U ^ y * 0x85EBCA77U) + 1;
  return static_cast<int>((hash ^ hash >> 15) * 0xC2B2AE3DU >> 24);
}

/// Unpacks an element of `TerrainSamples::colours`.
inline RgbColor unpack_color(std::uint32_t packed) {
  return {static_cast<int>(packed & 0xFF), static_cast<int>(packed >> 8 & 0xFF), static_cast<int>(packed >> 16 & 0xFF)};
}

/// Returns a configuration whose model has no classifiers, so the pipeline computes only `features`.
inline Config make_camera_config(const std::vector<Camera>& cameras = {},
                                 const TerrainFeatures& features = {TerrainFeatures::Set::kPaper}) {
  const auto model = std::make_shared<TerrainModel>();
  model->classes = {"ground"};
  model->features = features;
  Config config = make_cpu_config();
  config.cameras = cameras;
  config.terrain.model = model;
  return config;
}

inline bool have_equal_image_features(const TerrainSamples& a, const TerrainSamples& b) {
  return a.image.cells == b.image.cells && a.image.values == b.image.values && a.colours == b.colours;
}

}  // namespace tussock::test
