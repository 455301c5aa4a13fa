// Extends each pixel's edges as far as they stay on the surface (Morris 2016, section 4.3).
//
// The test of an edge gives the same result from both ends. So the first kernel tests edges only to the right and
// downwards, and the second selects the longest valid edge in each of the four directions.
#if defined(TUSSOCK_OBSTACLES_EDGES_EXTEND_EDGES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_EDGES_EXTEND_EDGES_INL_H
#undef TUSSOCK_OBSTACLES_EDGES_EXTEND_EDGES_INL_H
#else
#define TUSSOCK_OBSTACLES_EDGES_EXTEND_EDGES_INL_H
#endif

#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/obstacles/edges/stage.h"
#include "kernels/obstacles/edges/steepness-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::edges {

/// The position of the downward spans in `EdgeBuffers::spans`.
constexpr int kDownSpanShift = 16;

/// Returns a word whose bit k is set if the pixel at `index + k * step` is connected to that at `index`, and the edge
/// between them stays within tr4 of the pixels that it spans. `max_span` is at most `kSpanCapacity`.
template <int kSpanCapacity>
TUSSOCK_DEVICE_INLINE Ints test_spans(const EdgeArgs& args, int index, int step, int connection_flag, int max_span) {
  const Points origin = load_points(args.image, index);
  const float squared_roughness = square(args.params.roughness_m);
  Points offsets[kSpanCapacity];
  Floats min_squared_projections[kSpanCapacity];  // A pixel with a shorter projection is more than tr4 off the edge.
  Mask is_connected(true);
  Ints spans = 0;
  TUSSOCK_UNROLL
  for (int k = 0; k < kSpanCapacity; ++k, index += step) {
    if (k >= max_span) break;
    is_connected = is_connected && has_bits(load(args.connectivity.flags + index), connection_flag) &&
                   is_object_pixel(args.connectivity, index + step);
    if (!any(is_connected)) break;

    const Points edge = load_points(args.image, index + step) - origin;
    const Floats squared_length = dot(edge, edge);
    Mask is_valid = is_connected;
    TUSSOCK_UNROLL
    for (int inner = 0; inner < k; ++inner) {  // Both sides are multiplied by the squared length, to avoid a division.
      is_valid = is_valid && min_squared_projections[inner] * squared_length <= square(dot(offsets[inner], edge));
    }
    spans = spans | bit_if(is_valid, 2 << k);
    offsets[k] = edge;
    min_squared_projections[k] = squared_length - squared_roughness;
  }
  return spans;
}

struct TestEdgeSpansKernel {
  static TUSSOCK_DEVICE_INLINE void run(const EdgeArgs& args, Pixel pixel) {
    const EdgeParams& params = args.params;
    Ints spans = 0;
    if (any(is_object_pixel(args.connectivity, pixel.index))) {
      const Ints down =
          test_spans<kHaloRowCount>(args, pixel.index, args.image.shape.stride, kConnectsDownFlag, params.max_row_span);
      spans = test_spans<kMaxEdgeLength>(args, pixel.index, 1, kConnectsRightFlag, params.max_column_span) |
              down << kDownSpanShift;
    }
    store_wrapped(args.image.shape, args.buffers.spans, pixel, spans);
  }
};

/// In pixels, along one axis of the image.
struct EdgeLengths {
  Ints backward;
  Ints forward;
};

/// A valid edge can be longer than an invalid one, so every length is checked.
TUSSOCK_DEVICE_INLINE EdgeLengths find_longest_edges(const int* spans, int step, int span_shift, int max_span) {
  const Ints center_spans = load(spans);
  EdgeLengths lengths{0, 0};
  for (int k = 1; k <= max_span; ++k) {
    const int bit = 1 << (span_shift + k);
    lengths.backward = select(has_bits(load(spans - k * step), bit), Ints(k), lengths.backward);
    lengths.forward = select(has_bits(center_spans, bit), Ints(k), lengths.forward);
  }
  return lengths;
}

struct ExtendEdgesKernel {
  static TUSSOCK_DEVICE_INLINE void run(const EdgeArgs& args, Pixel pixel) {
    if (!any(is_object_pixel(args.connectivity, pixel.index))) return;
    const EdgeParams& params = args.params;
    const EdgeBuffers& buffers = args.buffers;
    const int stride = args.image.shape.stride;
    const EdgeLengths horizontal = find_longest_edges(buffers.spans + pixel.index, 1, 0, params.max_column_span);
    const EdgeLengths vertical =
        find_longest_edges(buffers.spans + pixel.index, stride, kDownSpanShift, params.max_row_span);

    const Ints index = iota(pixel.index);
    const Points origin = load_points(args.image, pixel.index);
    const Steepness steepness =
        compute_steepness({gather_points(args.image, index - horizontal.backward) - origin,
                           gather_points(args.image, index + horizontal.forward) - origin,
                           gather_points(args.image, index - vertical.backward * stride) - origin,
                           gather_points(args.image, index + vertical.forward * stride) - origin});
    const Floats sine = sqrt(steepness.squared_sine);

    store(buffers.packed + pixel.index, horizontal.backward << kLeftEdgeShift | horizontal.forward << kRightEdgeShift |
                                            vertical.backward << kUpEdgeShift | vertical.forward << kDownEdgeShift |
                                            bit_if(sine < params.steep_sine, kSteepFlag) |
                                            bit_if(sine < params.sloped_sine, kSlopedFlag));
    store(buffers.steepness_sine + pixel.index, sine);
    store(buffers.normal_x + pixel.index, steepness.normal.x);
    store(buffers.normal_y + pixel.index, steepness.normal.y);
    store(buffers.normal_z + pixel.index, steepness.normal.z);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::edges
TUSSOCK_END_TARGET

#endif
