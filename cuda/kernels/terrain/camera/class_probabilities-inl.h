// Samples the class probabilities that the caller passed with an image.
#if defined(TUSSOCK_TERRAIN_CAMERA_CLASS_PROBABILITIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_CLASS_PROBABILITIES_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_CLASS_PROBABILITIES_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_CLASS_PROBABILITIES_INL_H
#endif

#include <cstddef>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/patch-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// An item is a sample. It gets the mean of bilinear probes at the centres of its patch's quadrants.
struct SampleClassProbabilitiesKernel {
  static constexpr int kProbeCount = 4;

  /// The two adjacent rows or columns of a probe.
  struct Taps {
    std::size_t first_offset_bytes;
    std::size_t second_offset_bytes;
    float second_weight;
  };

  static int get_capacity(const CameraArgs& args) { return args.buffers.samples.capacity; }
  static TUSSOCK_DEVICE_INLINE int get_count(const CameraArgs& args) {
    return args.cameras->has_class_probabilities ? args.counters->sample_count : 0;
  }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, int sample) {
    const ImagePatch patch = args.buffers.sample_patches[sample];
    const ClassProbabilityView& view = args.cameras->class_probabilities[patch.camera];
    const CameraLayout& layout = args.params.layouts[patch.camera];
    args.buffers.has_class_probabilities[sample] = view.data != nullptr ? 1 : 0;
    if (view.data == nullptr) return;

    Taps rows[kProbeCount];
    Taps columns[kProbeCount];
    TUSSOCK_UNROLL
    for (int probe = 0; probe < kProbeCount; ++probe) {
      const float row = to_float(patch.row_count) * (probe < 2 ? 0.25F : 0.75F);
      const float column = to_float(patch.column_count) * (probe % 2 == 0 ? 0.25F : 0.75F);
      const float x = to_float(get_row_start(patch, to_int(row))) + column;
      rows[probe] =
          compute_taps((to_float(patch.top) + row) / to_float(layout.height), view.height, view.row_stride_bytes);
      columns[probe] = compute_taps(x / to_float(layout.width), view.width, view.pixel_stride_bytes);
    }
    for (int class_index = 0; class_index < view.class_count; ++class_index) {
      const char* plane = static_cast<const char*>(view.data) + class_index * view.class_stride_bytes;
      float sum = 0;
      TUSSOCK_UNROLL
      for (int probe = 0; probe < kProbeCount; ++probe) sum += interpolate(plane, rows[probe], columns[probe]);
      args.buffers.class_probabilities[class_index * args.buffers.samples.capacity + sample] =
          sum * (1.0F / kProbeCount);
    }
  }

  /// `fraction` is 0 at the outer edge of the first of `size` elements, and 1 at that of the last.
  static TUSSOCK_DEVICE_INLINE Taps compute_taps(float fraction, int size, std::size_t stride_bytes) {
    const float position = clamp(fraction * to_float(size) - 0.5F, 0.0F, to_float(size - 1));
    const int first = to_int(position);
    return {first * stride_bytes, min(first + 1, size - 1) * stride_bytes, position - to_float(first)};
  }

  static TUSSOCK_DEVICE_INLINE float interpolate(const char* plane, const Taps& rows, const Taps& columns) {
    const auto read = [plane](std::size_t offset_bytes) {
      const float value = *reinterpret_cast<const float*>(plane + offset_bytes);
      return value > 0 ? min(value, 1.0F) : 0.0F;  // NaN gives 0.
    };
    const auto interpolate_row = [&](std::size_t row_offset_bytes) {
      const float first = read(row_offset_bytes + columns.first_offset_bytes);
      return first + (read(row_offset_bytes + columns.second_offset_bytes) - first) * columns.second_weight;
    };
    const float first = interpolate_row(rows.first_offset_bytes);
    return first + (interpolate_row(rows.second_offset_bytes) - first) * rows.second_weight;
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
