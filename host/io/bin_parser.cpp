#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <format>
#include <functional>
#include <span>
#include <vector>

#include "io/scan_parsers.h"
#include "tussock/error.h"

namespace tussock::io {
namespace {

constexpr std::size_t kMinPointCountForDetection = 1000;

/// Returns whether every fifth value is a valid ring index, which is never true for real four-float points.
bool has_ring_column(const std::vector<float>& values) {
  constexpr float kMaxRingIndex = 1023;
  if (values.size() % 5 != 0) return false;
  for (std::size_t i = 4; i < values.size(); i += 5) {
    if (!(values[i] >= 0 && values[i] <= kMaxRingIndex && values[i] == std::floor(values[i]))) return false;
  }
  return true;
}

/// Returns at most 32 evenly spaced blocks of `values`, concatenated. Each starts at a point of any common stride.
std::vector<float> sample_blocks(std::span<const float> values) {
  constexpr std::size_t kBlockSize = 420;  // The least common multiple of 2 to 7.
  constexpr std::size_t kMaxBlockCount = 32;
  const std::size_t block_count = values.size() / kBlockSize;
  std::vector<float> sample;
  for (std::size_t block = 0; block < block_count; block += 1 + block_count / kMaxBlockCount) {
    sample.append_range(values.subspan(block * kBlockSize, kBlockSize));
  }
  return sample;
}

/// The low half of a double is mantissa bits, which as a float mostly have an extreme exponent, or are all zero if
/// the values were quantized.
bool are_doubles(std::span<const float> sample) {
  std::array<int, 2> nonzero_counts{};
  std::array<int, 2> extreme_counts{};
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const float magnitude = std::abs(sample[i]);
    if (!(magnitude > 0)) continue;
    ++nonzero_counts[i % 2];
    if (magnitude < 1e-18F || magnitude > 1e18F) ++extreme_counts[i % 2];
  }
  const bool has_low_halves = 3 * extreme_counts[0] > nonzero_counts[0] || 100 * nonzero_counts[0] < nonzero_counts[1];
  return has_low_halves && 10 * extreme_counts[1] < nonzero_counts[1];
}

/// Returns the fraction of the magnitudes' variance that the column explains, if points have `stride` floats. It is
/// near zero if `stride` and the true one are coprime, because each column then mixes all fields.
double compute_column_contrast(std::span<const float> sample, std::size_t stride) {
  constexpr float kMaxMagnitude = 10;
  std::vector<double> column_sums(stride);
  double square_sum = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double magnitude = std::isfinite(sample[i]) ? std::min(std::abs(sample[i]), kMaxMagnitude) : 0;
    column_sums[i % stride] += magnitude;
    square_sum += magnitude * magnitude;
  }
  const auto count = static_cast<double>(sample.size());
  const double mean = std::ranges::fold_left(column_sums, 0.0, std::plus()) / count;
  double column_variance = 0;
  for (const double sum : column_sums)
    column_variance += std::pow(sum * static_cast<double>(stride) / count - mean, 2) / static_cast<double>(stride);
  const double variance = square_sum / count - mean * mean;
  return variance > 0 ? column_variance / variance : 0;
}

void check_points_have_four_floats(std::span<const float> sample, std::size_t float_count) {
  constexpr double kMinContrast = 0.02;
  const double min_contrast = std::max(kMinContrast, 2 * compute_column_contrast(sample, 4));
  std::size_t best_stride = 4;
  double best_contrast = 0;
  for (const std::size_t stride : {3, 5, 6, 7}) {
    const double contrast = float_count % stride == 0 ? compute_column_contrast(sample, stride) : 0;
    // A multiple of the true stride has about the same contrast.
    if (contrast < min_contrast || contrast < 1.2 * best_contrast) continue;
    best_stride = stride;
    best_contrast = contrast;
  }
  if (best_stride == 4) return;
  throw Error(
      std::format("the points appear to have {} floats{}, but a .bin file must have four, x y z intensity; convert it, "
                  "or save it as .pcd or .ply",
                  best_stride, best_stride == 3 ? ", x y z" : ""));
}

void check_ring_column(const Scan& scan) {
  const bool is_ring_detected = has_ring_column(scan.values);
  if (scan.has_ring && !is_ring_detected) {
    throw Error("the fifth float of a point is not a ring index; if points have four floats, use the extension .bin");
  }
  if (scan.has_ring || !is_ring_detected || scan.size() < kMinPointCountForDetection) return;
  for (std::size_t i = 0; i < scan.values.size(); i += 5) {
    if (std::isfinite(scan.values[i]) && scan.values[i] != std::floor(scan.values[i])) {
      throw Error("the points appear to have five floats, the last a ring index; use the extension .pcd.bin");
    }
  }
}

/// These formats have no header, so another layout would otherwise misalign the points without an error.
void check_layout_matches_extension(const Scan& scan) {
  const bool is_detectable = scan.size() >= kMinPointCountForDetection;
  const std::vector<float> sample = sample_blocks(scan.values);
  if (is_detectable && are_doubles(sample)) {
    throw Error(
        "the values appear to be 64-bit doubles, but must be 32-bit floats; convert them, as with astype('float32')");
  }
  // A size that is not a multiple of five floats gets the caller's more specific message.
  if (scan.values.size() % 5 == 0) check_ring_column(scan);
  if (is_detectable && !scan.has_ring) check_points_have_four_floats(sample, scan.values.size());
}

void parse_floats(std::string_view bytes, bool has_ring, Scan& scan) {
  scan.has_ring = has_ring;
  scan.has_time = false;
  const std::size_t stride_bytes = scan.get_floats_per_point() * sizeof(float);
  scan.values.resize(bytes.size() / sizeof(float));
  if (!scan.values.empty()) std::memcpy(scan.values.data(), bytes.data(), scan.values.size() * sizeof(float));
  check_layout_matches_extension(scan);
  if (bytes.size() % stride_bytes != 0) {
    throw Error(
        std::format("file size {} bytes is not a multiple of the point stride, {} bytes; the file is truncated or has "
                    "a different format",
                    bytes.size(), stride_bytes));
  }
  check_point_count(bytes.size() / stride_bytes);
}

}  // namespace

void parse_kitti(std::string_view bytes, Scan& scan) { parse_floats(bytes, false, scan); }
void parse_nuscenes(std::string_view bytes, Scan& scan) { parse_floats(bytes, true, scan); }

}  // namespace tussock::io
