// Reads the caller's cloud in any record layout.
#if defined(TUSSOCK_COMMON_CLOUD_READER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_CLOUD_READER_INL_H
#undef TUSSOCK_COMMON_CLOUD_READER_INL_H
#else
#define TUSSOCK_COMMON_CLOUD_READER_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/common/scan_input.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

template <class Number = float>
TUSSOCK_DEVICE_INLINE Number read_field(const std::uint8_t* record, Field field) {
  const std::uint8_t* bytes = record + field.offset_bytes;
  switch (field.type) {
    case FieldType::kUint8:
      return *bytes;
    case FieldType::kUint16:
      return read_unaligned<std::uint16_t>(bytes);
    case FieldType::kUint32:
      return static_cast<Number>(read_unaligned<std::uint32_t>(bytes));
    case FieldType::kFloat32:
      return read_unaligned<float>(bytes);
    case FieldType::kFloat64:
      return static_cast<Number>(read_unaligned<double>(bytes));
    case FieldType::kInt8:
      return static_cast<Number>(read_unaligned<std::int8_t>(bytes));
    case FieldType::kInt16:
      return static_cast<Number>(read_unaligned<std::int16_t>(bytes));
    case FieldType::kInt32:
      return static_cast<Number>(read_unaligned<std::int32_t>(bytes));
    case FieldType::kInt64:
      return static_cast<Number>(read_unaligned<std::int64_t>(bytes));
    case FieldType::kUint64:
      return static_cast<Number>(read_unaligned<std::uint64_t>(bytes));
    case FieldType::kAbsent:
      break;
  }
  return 0;
}

/// Reads `kLaneCount` points at a time from a cloud that is not empty. They are in the lidar's frame, and may be NaN.
class CloudReader {
 public:
  TUSSOCK_DEVICE_INLINE explicit CloudReader(const ScanInput& scan) : CloudReader(scan.cloud, scan.cloud_frame) {}

  TUSSOCK_DEVICE_INLINE CloudReader(const CloudView& cloud, const CloudFrame& frame)
      : cloud_(cloud),
        frame_(frame),
        records_(static_cast<const std::uint8_t*>(cloud.data)),
        x_offset_bytes_(cloud.x.offset_bytes),
        stride_bytes_(cloud.stride_bytes),
        size_(static_cast<int>(cloud.size)),
        // The buffer may end with the last point's z, and `load_triples` reads past that.
        triple_count_(has_float_triples(cloud) ? size_ - 1 : 0),
        vector_intensity_count_(cloud.intensity.type == FieldType::kFloat32 ? size_ - 3 : 0) {}

  TUSSOCK_DEVICE_INLINE int size() const { return size_; }

  /// Returns the points from index `first` on, with zeros past the end of the cloud.
  TUSSOCK_DEVICE_INLINE Points load_points(int first) const {
    const auto get_point_index = [&](int lane) { return min(first + lane, size_ - 1); };
    return to_lidar_frame(first + kLaneCount <= triple_count_
                              ? read_triples(ConsecutiveIndices{first})
                              : zero_unless(iota(first) < size_, read_fields(get_point_index)));
  }

  /// Returns the points at `indices`, with zeros for `kNoPoint`.
  TUSSOCK_DEVICE_INLINE Points gather_points(const int* indices) const {
    const Ints index = load(indices);
    const auto get_point_index = [indices](int lane) { return max(indices[lane], 0); };
    const bool can_read_triples = triple_count_ > 0 && all(index < triple_count_);
    return to_lidar_frame(
        zero_unless(index >= 0, can_read_triples ? read_triples(get_point_index) : read_fields(get_point_index)));
  }

  /// Returns the ring ids from index `first` on, or -1 where there is no valid id.
  TUSSOCK_DEVICE_INLINE Ints load_rings(int first) const {
    if (cloud_.ring.type == FieldType::kAbsent) return -1;
    const Floats ring = read(cloud_.ring, [&](int lane) { return min(first + lane, size_ - 1); });
    return to_int(select(ring >= 0.0F && ring < float{kRingIdCount}, ring, Floats(-1.0F)));
  }

  /// Returns intensities in the cloud's unit, possibly NaN, or zeros if it has none. All `indices` must be valid.
  TUSSOCK_DEVICE_INLINE Floats gather_intensities(const int* indices) const {
    const auto get_point_index = [indices](int lane) { return indices[lane]; };
    return all(load(indices) < vector_intensity_count_) ? read_intensities(get_point_index)
                                                        : read(cloud_.intensity, get_point_index);
  }

  /// Returns the points' times relative to the pose. Zero for `kNoPoint`, and for a missing time or one beyond 1 s.
  TUSSOCK_DEVICE_INLINE Floats gather_times_s(Ints point) const {
    int points[kLaneCount];
    store(points, point);
    return make_lanes([&](int lane) { return points[lane] >= 0 ? read_time_s(points[lane]) : 0.0F; });
  }

 private:
  /// Indices have 64 bits here, so that each lane's address is a constant offset from the first.
  struct ConsecutiveIndices {
    int first;
    TUSSOCK_DEVICE_INLINE std::ptrdiff_t operator()(int lane) const { return std::ptrdiff_t{first} + lane; }
  };

  /// No-returns become zeros, whether or not they were transformed with the cloud.
  TUSSOCK_DEVICE_INLINE Points to_lidar_frame(const Points& points) const {
    if (!frame_.is_transformed) return points;
    const Points ray =
        points - Points{frame_.lidar_position_m[0], frame_.lidar_position_m[1], frame_.lidar_position_m[2]};
    const Mask has_return =
        dot(points, points) > 0.0F && dot(ray, ray) > kMinTransformedReturnRangeM * kMinTransformedReturnRangeM;
    return zero_unless(has_return, rotate(frame_.R_lidar_cloud, ray));
  }

  /// Computes in doubles, since a float resolves an absolute time only to minutes.
  TUSSOCK_DEVICE_INLINE float read_time_s(int point) const {
    if (cloud_.time.type == FieldType::kAbsent) return 0.0F;
    const double seconds =
        (read_field<double>(get_record(point), cloud_.time) - cloud_.time_origin) * cloud_.time_unit_s;
    return seconds >= -1 && seconds <= 1 ? static_cast<float>(seconds) : 0.0F;
  }

  TUSSOCK_DEVICE_INLINE const std::uint8_t* get_record(std::ptrdiff_t point) const {
    return assume_global_memory(records_) + static_cast<std::size_t>(point) * stride_bytes_;
  }

  template <class GetPointIndex>
  TUSSOCK_DEVICE_INLINE Points read_triples(const GetPointIndex& get_point_index) const {
    Points points{};
    load_triples([&](int lane) { return get_record(get_point_index(lane)) + x_offset_bytes_; }, points.x, points.y,
                 points.z);
    return points;
  }

  template <class GetPointIndex>
  TUSSOCK_DEVICE_INLINE Floats read_intensities(const GetPointIndex& get_point_index) const {
    Points floats{};
    const auto get_field = [&](int lane) { return get_record(get_point_index(lane)) + cloud_.intensity.offset_bytes; };
    load_triples(get_field, floats.x, floats.y, floats.z);
    return floats.x;
  }

  template <class GetPointIndex>
  TUSSOCK_DEVICE_INLINE Points read_fields(const GetPointIndex& get_point_index) const {
    return {read(cloud_.x, get_point_index), read(cloud_.y, get_point_index), read(cloud_.z, get_point_index)};
  }

  template <class GetPointIndex>
  TUSSOCK_DEVICE_INLINE Floats read(Field field, const GetPointIndex& get_point_index) const {
    return make_lanes([&](int lane) { return read_field(get_record(get_point_index(lane)), field); });
  }

  static TUSSOCK_DEVICE_INLINE bool has_float_triples(const CloudView& cloud) {
    return cloud.x.type == FieldType::kFloat32 && cloud.y.type == FieldType::kFloat32 &&
           cloud.z.type == FieldType::kFloat32 && cloud.y.offset_bytes == cloud.x.offset_bytes + sizeof(float) &&
           cloud.z.offset_bytes == cloud.y.offset_bytes + sizeof(float) && cloud.stride_bytes >= sizeof(float);
  }

  const CloudView& cloud_;
  const CloudFrame& frame_;
  const std::uint8_t* records_;
  std::size_t x_offset_bytes_;
  std::size_t stride_bytes_;
  int size_;
  int triple_count_;
  int vector_intensity_count_;
};

TUSSOCK_DEVICE_INLINE Floats compute_range(const Points& points) { return sqrt(dot(points, points)); }

/// False for NaN.
TUSSOCK_DEVICE_INLINE Mask is_return(Floats range) {
  return range >= float{kMinReturnRangeM} && range <= float{kMaxReturnRangeM};
}

/// Whether a range would be a return in metres or in millimetres.
TUSSOCK_DEVICE_INLINE Mask is_measurement(Floats range) {
  return range >= float{kMinReturnRangeM} && range <= 1000.0F * kMaxReturnRangeM;
}

/// Returns azimuths in `kAzimuthStepCount` steps per turn, and zero for a no-return.
TUSSOCK_DEVICE_INLINE Ints compute_azimuth(const Points& points, Mask has_return) {
  const Floats steps = atan2_turns(points.y, points.x) * float{kAzimuthStepCount};
  return to_int(select(has_return, steps, Floats(0.0F))) & (kAzimuthStepCount - 1);
}

/// Lanes outside `mask` become zeros.
TUSSOCK_DEVICE_INLINE Points to_level_frame(const Levelling& levelling, const Points& points, Mask mask) {
  return zero_unless(mask, levelling.is_tilted ? rotate(levelling.R_level_lidar, points) : points);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
