#include "io/point_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <format>
#include <initializer_list>
#include <optional>

#include "io/config/text.h"
#include "io/viewpoint.h"
#include "tussock/point_times.h"

namespace tussock::io {
namespace {

void check_column(const PointColumn& column) {
  constexpr std::size_t kMaxValueCount = 1 << 16;
  if (column.name.contains('\0')) {
    throw Error("the field name " + quote_token(column.name) + " contains a null byte");
  }
  const std::size_t size = column.size_bytes;
  const bool is_integer = column.type == 'I' || column.type == 'U';
  if (!((is_integer || column.type == 'F') && (size == 4 || size == 8)) && !(is_integer && (size == 1 || size == 2))) {
    throw Error(std::format("the field {} has the unsupported type {} with size {}", quote_token(column.name),
                            quote_token({&column.type, 1}), size));
  }
  if (column.value_count > kMaxValueCount) {
    throw Error(std::format("the field {} has too many values: {}, where the limit is {}", quote_token(column.name),
                            column.value_count, kMaxValueCount));
  }
}

/// Converts a field name to lower case and removes the prefix "scalar_", which CloudCompare adds.
std::string normalize_field_name(const std::string& name) {
  constexpr std::string_view kPrefix = "scalar_";
  const std::string lower = to_lower_case(name);
  return lower.starts_with(kPrefix) ? lower.substr(kPrefix.size()) : lower;
}

double decode_value(const char* data, const PointColumn& column, bool is_big_endian) {
  const std::size_t size = column.size_bytes;
  if (column.type == 'F' && size == sizeof(float) && !is_big_endian) {  // Fast path.
    float value = 0;
    std::memcpy(&value, data, sizeof value);
    return value;
  }
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < size; ++i) {
    bits = bits << 8 | static_cast<unsigned char>(data[is_big_endian ? i : size - 1 - i]);
  }
  if (column.type == 'F') {
    return size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  }
  if (column.type == 'U') return static_cast<double>(bits);
  const std::uint64_t sign_bit = std::uint64_t{1} << (8 * size - 1);
  return static_cast<double>(std::bit_cast<std::int64_t>((bits ^ sign_bit) - sign_bit));  // Sign extension.
}

/// Stores `times` in seconds after the scan's pose. A time that is missing or more than 1 s from the pose becomes 0.
void store_point_times(const std::vector<double>& times, Scan& scan) {
  CloudView view;
  view.data = times.data();
  view.size = times.size();
  view.stride_bytes = sizeof(double);
  view.time = {FieldType::kFloat64, 0};
  infer_time_base(view, scan.pose_time_s);
  const bool has_time_base = view.time.type != FieldType::kAbsent;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double seconds = (times[i] - view.time_origin) * view.time_unit_s;
    scan.values[(i + 1) * scan.get_floats_per_point() - 1] =
        has_time_base && std::abs(seconds) <= 1 ? static_cast<float>(seconds) : 0;
  }
}

}  // namespace

PointTable::PointTable(std::vector<PointColumn> columns, std::size_t point_count, Eigen::Isometry3d T_cloud_lidar)
    : viewpoint_(std::move(T_cloud_lidar)), point_count_(point_count) {
  check_point_count(point_count);
  std::vector<SelectedColumn> candidates;
  for (PointColumn& column : columns) {
    check_column(column);
    column.name = normalize_field_name(column.name);
    candidates.push_back({column, row_bytes_, row_token_count_, 0});
    row_bytes_ += column.size_bytes * column.value_count;
    row_token_count_ += column.value_count;
  }
  if (row_bytes_ > UINT32_MAX) {
    throw Error(std::format("a point has too many fields: its size is {} bytes", row_bytes_));
  }

  const auto select_column = [&](std::size_t output_index, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      for (const SelectedColumn& selected : candidates) {
        if (selected.column.name != name || selected.column.value_count == 0) continue;
        selected_columns_.emplace_back(selected).output_index = output_index;
        return true;
      }
    }
    return false;
  };
  if (!select_column(0, {"x"}) || !select_column(1, {"y"}) || !select_column(2, {"z"})) {
    throw Error("missing field: points must have x, y and z");
  }
  select_column(3, {"intensity", "i", "reflectivity", "reflectance", "remission"});
  has_ring_ = select_column(4, {"ring", "channel", "laser_id"});
  has_time_ = select_column(has_ring_ ? 5 : 4, {"time", "t", "timestamp", "time_stamp", "offset_time"});
}

template <class ValueReader>
void PointTable::fill_scan(Scan& scan, bool has_float_precision, const ValueReader& read_value) const {
  scan.has_ring = has_ring_;
  scan.has_time = has_time_;
  const std::size_t floats_per_point = scan.get_floats_per_point();
  scan.values.assign(point_count_ * floats_per_point, 0);
  std::vector<Eigen::Vector3d> points_m(point_count_);  // In doubles, which resolve world coordinates.
  std::vector<double> times(has_time_ ? point_count_ : 0);
  for (std::size_t point_index = 0; point_index < point_count_; ++point_index) {
    double value = 0;
    for (const SelectedColumn& selected : selected_columns_) {
      value = read_value(point_index, selected);
      if (selected.output_index < 3) {
        points_m[point_index][static_cast<Eigen::Index>(selected.output_index)] = value;
      } else {
        scan.values[point_index * floats_per_point + selected.output_index] = static_cast<float>(value);
      }
    }
    if (has_time_) times[point_index] = value;
  }
  if (has_time_) store_point_times(times, scan);

  apply_viewpoint(viewpoint_, has_float_precision, points_m);
  check_points_surround_origin(points_m);
  for (std::size_t i = 0; i < point_count_; ++i) {
    Eigen::Vector3f::Map(&scan.values[i * floats_per_point]) = points_m[i].cast<float>();
  }
}

void PointTable::read_binary(std::string_view bytes, Packing packing, Scan& scan) const {
  if (bytes.size() < size_bytes()) {
    throw Error(std::format("truncated file: the header declares {} points, but the data contains {}", point_count_,
                            bytes.size() / row_bytes_));
  }
  const PointColumn& x = selected_columns_.front().column;
  fill_scan(scan, x.type == 'F' && x.size_bytes == sizeof(float),
            [&](std::size_t point_index, const SelectedColumn& selected) {
              const PointColumn& column = selected.column;
              const std::size_t offset =
                  packing == Packing::kLittleEndianColumns
                      ? point_count_ * selected.offset_bytes + point_index * column.size_bytes * column.value_count
                      : point_index * row_bytes_ + selected.offset_bytes;
              return decode_value(bytes.data() + offset, column, packing == Packing::kBigEndianRows);
            });
}

void PointTable::read_text(TokenReader& reader, Scan& scan) const {
  const auto make_truncation_error = [&] {
    return Error(std::format("truncated file: the data contains fewer than the {} points that the header declares",
                             point_count_));
  };
  // Each value takes at least one digit and one separator.
  if (reader.remaining_bytes().size() + 1 < 2 * row_token_count_ * point_count_) throw make_truncation_error();
  fill_scan(scan, false, [&](std::size_t /*point_index*/, const SelectedColumn& selected) {
    if (selected.output_index == 0 && !reader.read_next_line()) throw make_truncation_error();
    const std::vector<std::string_view>& tokens = reader.tokens();
    if (tokens.size() != row_token_count_) {
      throw reader.make_error(std::format("a point has {} values, expected {}; values must be separated by spaces",
                                          tokens.size(), row_token_count_));
    }
    const std::optional<double> value = parse_number(tokens[selected.token_index]);
    if (!value) {
      throw reader.make_error(quote_token(tokens[selected.token_index]) +
                              " is not a number; expected a decimal such as 1.5");
    }
    return *value;
  });
}

}  // namespace tussock::io
