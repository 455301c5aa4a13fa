// Parses the body of a PCD or PLY file: a table with one row per point and the columns that the header declares.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <Eigen/Geometry>

#include "io/scan.h"
#include "io/token_reader.h"

namespace tussock::io {

struct PointColumn {
  std::string name;
  char type = 'F';  ///< PCD's type code: `F` for floating point, `I` for signed and `U` for unsigned.
  std::size_t size_bytes = 4;
  std::size_t value_count = 1;  ///< The number of values per point. Only the first is read.
};

enum class Packing { kLittleEndianRows, kBigEndianRows, kLittleEndianColumns };

/// Every method throws `Error` for invalid input, and allocates no more points than the input size allows.
class PointTable {
 public:
  /// `T_cloud_lidar` is passed to `apply_viewpoint`.
  PointTable(std::vector<PointColumn> columns, std::size_t point_count,
             Eigen::Isometry3d T_cloud_lidar = Eigen::Isometry3d::Identity());

  std::size_t row_bytes() const { return row_bytes_; }
  std::size_t size_bytes() const { return row_bytes_ * point_count_; }

  /// Reads the table from the start of `bytes`, and ignores trailing data.
  void read_binary(std::string_view bytes, Packing packing, Scan& scan) const;
  /// Reads one line of `reader` per point, and ignores trailing lines.
  void read_text(TokenReader& reader, Scan& scan) const;

 private:
  /// A column that is copied into the scan.
  struct SelectedColumn {
    PointColumn column;
    std::size_t offset_bytes;  ///< The position in a binary row.
    std::size_t token_index;   ///< The position in a text line.
    std::size_t output_index;  ///< The position in a point of the scan.
  };

  /// Calls `read_value(point_index, selected_column)` in row-major order.
  template <class ValueReader>
  void fill_scan(Scan& scan, bool has_float_precision, const ValueReader& read_value) const;

  Eigen::Isometry3d viewpoint_;
  std::size_t point_count_;
  std::size_t row_bytes_ = 0;
  std::size_t row_token_count_ = 0;
  std::vector<SelectedColumn> selected_columns_;  ///< x is first. The time, if present, is last.
  bool has_ring_ = false;
  bool has_time_ = false;
};

}  // namespace tussock::io
