// Local ternary patterns (LTP) and mean colours, on image-only frames.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "kernels/terrain/camera_fixtures.h"

namespace tussock::test {
namespace {

/// The pixel count per histogram bin. Empty bins have no entry.
using CodeCounts = std::map<int, int>;
/// The first bin of the second histogram, which counts the codes of the darker neighbours.
constexpr int kFirstDarkerBin = 256;

TerrainSamples extract_ltp_features(const ImageView& image, int cell_pixels, int threshold = 2) {
  TerrainFeatures features{TerrainFeatures::Set::kPaper};
  features.image_cell_pixels = cell_pixels;
  features.ltp_threshold = threshold;
  Config config = make_camera_config({}, features);
  config.terrain.patches.blind_below_contrast = 0;
  Pipeline pipeline(config);
  pipeline.classify_image(image);
  return pipeline.terrain_samples();
}

void expect_histogram(const TerrainSamples& samples, int cell, const CodeCounts& counts) {
  double pixel_count = 0;
  for (const auto& [bin, count] : counts) pixel_count += count / 2.0;
  ASSERT_EQ(samples.image.features, 512);
  ASSERT_EQ(samples.image.cells.at(cell), cell);
  for (int bin = 0; bin < 512; ++bin) {
    const double expected = counts.contains(bin) ? 255 * std::sqrt(counts.at(bin) / pixel_count) : 0;
    ASSERT_NEAR(samples.image.values[cell * 512 + bin], expected, 0.501) << "cell " << cell << ", bin " << bin;
  }
}

SyntheticImage make_spot_image(int background, int spot) {
  return {8, 8, [&](int x, int y) { return make_grey(x == 3 && y == 4 ? spot : background); }};
}

TEST(Ltp, ABrightSpotSetsOneBitInEachNeighbour) {
  CodeCounts counts{{0, 56}, {kFirstDarkerBin + 0, 63}, {kFirstDarkerBin + 255, 1}};
  for (int bit = 1; bit < 256; bit *= 2) counts[bit] = 1;
  expect_histogram(extract_ltp_features(make_spot_image(100, 102).view(), 8), 0, counts);
  expect_histogram(extract_ltp_features(make_spot_image(0, 255).view(), 8), 0, counts);
}

TEST(Ltp, DifferencesBelowTheThresholdSetNoBits) {
  const CodeCounts uniform_counts{{0, 64}, {kFirstDarkerBin + 0, 64}};
  for (const auto& [background, spot] : {std::pair(100, 101), {100, 99}, {255, 254}, {0, 1}})
    expect_histogram(extract_ltp_features(make_spot_image(background, spot).view(), 8), 0, uniform_counts);
  expect_histogram(extract_ltp_features(make_spot_image(100, 109).view(), 8, 10), 0, uniform_counts);
}

TEST(Ltp, BitsAreOrderedClockwiseFromTheTopLeft) {
  constexpr int kAbove = 1 + 2 + 4;
  constexpr int kRight = 4 + 8 + 16;
  constexpr int kBelow = 16 + 32 + 64;
  constexpr int kLeft = 64 + 128 + 1;
  const SyntheticImage x_gradient(8, 8, [](int x, int) { return make_grey(10 * x); });
  expect_histogram(extract_ltp_features(x_gradient.view(), 8), 0,
                   {{kRight, 56}, {0, 8}, {kFirstDarkerBin + kLeft, 56}, {kFirstDarkerBin + 0, 8}});
  const SyntheticImage y_gradient(8, 8, [](int, int y) { return make_grey(10 * y); });
  expect_histogram(extract_ltp_features(y_gradient.view(), 8), 0,
                   {{kBelow, 56}, {0, 8}, {kFirstDarkerBin + kAbove, 56}, {kFirstDarkerBin + 0, 8}});
}

SyntheticImage make_noisy_image(int width, int height) {
  return {width, height, [](int x, int y) {
            return RgbColor{x % 200 + compute_noise(x, y) / 32, 90 + compute_noise(y, x) / 32,
                            y + compute_noise(x + 999, y) / 8};
          }};
}

/// The reference implementation: counts the codes of every `step`th pixel, in x and y, of a square of `side` pixels.
CodeCounts count_reference_codes(const SyntheticImage& image, int left, int top, int side, int step) {
  const auto get_grey_level = [&](int x, int y) {
    const auto* rgb =
        &image.rgb[3 * (std::clamp(y, 0, image.height - 1) * image.width + std::clamp(x, 0, image.width - 1))];
    return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) / 256;
  };
  constexpr int kDx[] = {-1, 0, 1, 1, 1, 0, -1, -1};
  constexpr int kDy[] = {-1, -1, -1, 0, 1, 1, 1, 0};
  CodeCounts counts;
  for (int y = top; y < std::min(top + side, image.height); y += step) {
    for (int x = left; x < std::min(left + side, image.width); x += step) {
      int brighter_code = 0;
      int darker_code = 0;
      for (int i = 0; i < 8; ++i) {
        const int difference = get_grey_level(x + kDx[i], y + kDy[i]) - get_grey_level(x, y);
        if (difference >= 2) brighter_code += 1 << i;
        if (difference <= -2) darker_code += 1 << i;
      }
      ++counts[brighter_code];
      ++counts[kFirstDarkerBin + darker_code];
    }
  }
  return counts;
}

TEST(Ltp, MatchesTheReferenceForAnyImageSize) {
  for (const auto& [width, height] : {std::pair(1, 1), {5, 40}, {128, 32}, {129, 33}, {301, 75}}) {
    const SyntheticImage image = make_noisy_image(width, height);
    const TerrainSamples samples = extract_ltp_features(image.view(), 32);
    int cell = 0;
    for (int y = 0; y < height; y += 32) {
      for (int x = 0; x < width; x += 32) {
        // The patch of a partial cell is the full-size square that ends at the image border.
        const int left = std::max(std::min(x, width - 32), 0);
        const int top = std::max(std::min(y, height - 32), 0);
        expect_histogram(samples, cell++, count_reference_codes(image, left, top, 32, 1));
      }
    }
    EXPECT_EQ(samples.image.cells.size(), cell);
  }
}

TEST(Ltp, ALargeCellIsSubsampledUniformly) {
  const SyntheticImage image = make_noisy_image(96, 96);
  expect_histogram(extract_ltp_features(image.view(), 96), 0, count_reference_codes(image, 0, 0, 96, 3));
}

TEST(ImageOnlyFrame, EachCellHasTheMeanColorOfItsPixels) {
  const SyntheticImage image(10, 8,
                             [](int x, int y) { return x < 8 ? RgbColor{10 * x, 2 * y, 200} : RgbColor{1, 2, 3}; });
  EXPECT_EQ(extract_ltp_features(image.view(), 8).colours, (std::vector<std::uint32_t>{0x01C80723, 0x01030201}));
}

/// Converts `image` to `format`, with 7 bytes of padding per row, and extracts its features.
TerrainSamples extract_features_in_format(const SyntheticImage& image, PixelFormat format) {
  const int channel_count = get_channel_count(format);
  const bool is_bgr = format == PixelFormat::kBgr || format == PixelFormat::kBgra;
  ImageView view{&image, image.width, image.height, static_cast<std::size_t>(image.width) * channel_count + 7, format};
  // The buffer has the exact size, so that a sanitizer detects any out-of-bounds read.
  std::vector<std::uint8_t> bytes(bytes_of(view), 0xA5);
  for (int pixel = 0; pixel < image.width * image.height; ++pixel) {
    std::uint8_t* destination = &bytes[pixel / image.width * view.stride_bytes + pixel % image.width * channel_count];
    for (int i = 0; i < std::min(channel_count, 3); ++i) destination[i] = image.rgb[3 * pixel + (is_bgr ? 2 - i : i)];
  }
  view.data = bytes.data();
  return extract_ltp_features(view, 32);
}

TEST(ImageOnlyFrame, EveryFormatGivesTheSameFeaturesWithPaddedRows) {
  const SyntheticImage color_image = make_noisy_image(167, 50);
  for (const PixelFormat format : {PixelFormat::kRgb, PixelFormat::kBgr, PixelFormat::kRgba, PixelFormat::kBgra})
    EXPECT_TRUE(have_equal_image_features(extract_features_in_format(color_image, format),
                                          extract_ltp_features(color_image.view(), 32)));
  const SyntheticImage grey_image(167, 50, [](int x, int y) { return make_grey(x + compute_noise(x, y) / 32); });
  EXPECT_TRUE(have_equal_image_features(extract_features_in_format(grey_image, PixelFormat::kGrey),
                                        extract_ltp_features(grey_image.view(), 32)));
}

TEST(ImageOnlyFrame, ALowContrastImageGivesNoSamplesAndDoesNotAffectTheNextFrame) {
  const SyntheticImage valid_image = make_noisy_image(160, 120);
  const SyntheticImage dark(160, 120, [](int x, int y) { return make_grey(compute_noise(x, y) / 50); });
  const SyntheticImage saturated(160, 120, [](int, int) { return make_grey(255); });
  const SyntheticImage with_text_overlay(
      160, 120, [](int x, int y) { return x < 40 && y < 4 ? make_grey(255) : RgbColor{0, 0, 200}; });
  Pipeline pipeline(make_camera_config());
  for (const SyntheticImage* low_contrast_image : {&dark, &saturated, &with_text_overlay}) {
    EXPECT_EQ(pipeline.classify_image(valid_image.view()).cameras[0], CameraStatus::kOk);
    EXPECT_EQ(pipeline.terrain_samples().image.cells.size(), 20);
    EXPECT_EQ(pipeline.classify_image(low_contrast_image->view()).cameras[0], CameraStatus::kBlind);
    EXPECT_TRUE(pipeline.terrain_samples().image.cells.empty());
    EXPECT_EQ(pipeline.terrain_samples().colours, std::vector<std::uint32_t>(20));
  }
}

}  // namespace
}  // namespace tussock::test
