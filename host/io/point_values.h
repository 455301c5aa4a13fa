#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tussock/adapters/named_fields.h"
#include "tussock/cloud.h"

namespace tussock::io {

/// Reads `x y z intensity` of the point at `index` of a cloud in host memory. A missing intensity is 0.
inline std::array<float, 4> read_xyzi(const CloudView& cloud, std::size_t index) {
  const std::uint8_t* record = static_cast<const std::uint8_t*>(cloud.data) + index * cloud.stride_bytes;
  const auto read_float = [record](Field field) {
    return field.type == FieldType::kFloat32
               ? detail::load_unaligned<float, float>(record + field.offset_bytes)  // Fast path.
               : detail::read_field<float>(record, field);
  };
  return {read_float(cloud.x), read_float(cloud.y), read_float(cloud.z), read_float(cloud.intensity)};
}

}  // namespace tussock::io
