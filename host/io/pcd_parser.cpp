#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <format>
#include <optional>
#include <utility>

#include <liblzf/lzf.h>

#include "io/config/text.h"
#include "io/point_table.h"
#include "io/scan_parsers.h"

namespace tussock::io {
namespace {

struct PcdHeader {
  std::vector<PointColumn> columns;
  std::optional<std::size_t> width;
  std::size_t height = 1;
  std::optional<std::size_t> point_count;
  bool has_sizes = false;
  bool has_types = false;
  std::string encoding;
  Eigen::Isometry3d T_cloud_lidar = Eigen::Isometry3d::Identity();
};

/// Reads a SIZE, TYPE or COUNT line, which has one token per field.
void read_column_line(const TokenReader& reader, const std::string& key, PcdHeader& header) {
  const std::vector<std::string_view>& tokens = reader.tokens();
  if (tokens.size() != header.columns.size() + 1) {
    throw reader.make_error(
        std::format("{} has {} entries for {} fields", tokens[0], tokens.size() - 1, header.columns.size()));
  }
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    PointColumn& column = header.columns[i - 1];
    if (key == "size") column.size_bytes = reader.parse_count(i);
    if (key == "count") column.value_count = reader.parse_count(i);
    if (key == "type") column.type = static_cast<char>(std::toupper(static_cast<unsigned char>(tokens[i][0])));
  }
  header.has_sizes |= key == "size";
  header.has_types |= key == "type";
}

/// A quaternion of zeros, which some writers leave, is read as no rotation.
Eigen::Isometry3d read_viewpoint(const TokenReader& reader) {
  const std::vector<std::string_view>& tokens = reader.tokens();
  std::array<double, 7> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = tokens.size() == values.size() + 1 ? parse_number(tokens[i + 1]).value_or(NAN) : NAN;
    if (!std::isfinite(values[i])) throw reader.make_error("VIEWPOINT must be seven numbers: x y z qw qx qy qz");
  }
  const auto [x_m, y_m, z_m, qw, qx, qy, qz] = values;
  return Eigen::Translation3d(x_m, y_m, z_m) * Eigen::Quaterniond(qw, qx, qy, qz).normalized();
}

PcdHeader read_pcd_header(TokenReader& reader) {
  PcdHeader header;
  while (reader.read_next_line()) {
    const std::vector<std::string_view>& tokens = reader.tokens();
    const std::string key = to_lower_case(std::string(tokens[0]));
    if (key == "fields" || key == "columns") {
      for (std::size_t i = 1; i < tokens.size(); ++i) header.columns.push_back({std::string(tokens[i])});
    } else if (key == "size" || key == "type" || key == "count") {
      read_column_line(reader, key, header);
    } else if (key == "width") {
      header.width = reader.parse_count(1);
    } else if (key == "height") {
      header.height = reader.parse_count(1);
    } else if (key == "points") {
      header.point_count = reader.parse_count(1);
    } else if (key == "data") {
      header.encoding = to_lower_case(std::string(tokens.back()));
      return header;
    } else if (key == "viewpoint") {
      header.T_cloud_lidar = read_viewpoint(reader);
    } else if (key != "version") {
      throw reader.make_error(quote_token(tokens[0]) + " is not a PCD header keyword");
    }
  }
  throw Error("missing DATA line; the file is truncated or is not a PCD file");
}

std::size_t count_pcd_points(const PcdHeader& header) {
  if (!header.width) {
    if (!header.point_count) throw Error("the header has neither POINTS nor WIDTH");
    return *header.point_count;
  }
  check_point_count(std::max(*header.width, header.height));  // Prevents overflow in the product.
  const std::size_t point_count = *header.width * header.height;
  if (header.point_count.value_or(point_count) != point_count) {
    throw Error(std::format("POINTS is {}, but WIDTH x HEIGHT is {}", *header.point_count, point_count));
  }
  return point_count;
}

/// Decompresses the body of a binary_compressed file: the compressed and the uncompressed size as 32-bit integers,
/// followed by the LZF-compressed columns.
std::string decompress_pcd(std::string_view bytes, std::size_t expected_bytes) {
  constexpr std::size_t kMaxCompressionRatio = 88;  // LZF encodes at most 264 bytes in three.
  std::array<std::uint32_t, 2> sizes{};
  if (bytes.size() < sizeof sizes) throw Error("truncated file: the compressed size fields are missing");
  std::memcpy(sizes.data(), bytes.data(), sizeof sizes);
  bytes.remove_prefix(sizeof sizes);
  const auto [compressed_bytes, uncompressed_bytes] = sizes;
  if (compressed_bytes > bytes.size()) {
    throw Error(std::format("truncated file: found {} of {} compressed bytes", bytes.size(), compressed_bytes));
  }
  if (uncompressed_bytes != expected_bytes || uncompressed_bytes > kMaxCompressionRatio * compressed_bytes) {
    throw Error(
        std::format("corrupt file: compressed size {} and uncompressed size {} are inconsistent with the {} bytes of "
                    "points that the header declares",
                    compressed_bytes, uncompressed_bytes, expected_bytes));
  }
  std::string columns(uncompressed_bytes, '\0');
  if (lzf_decompress(bytes.data(), compressed_bytes, columns.data(), uncompressed_bytes) != uncompressed_bytes) {
    throw Error("corrupt file: LZF decompression failed");
  }
  return columns;
}

}  // namespace

void parse_pcd(std::string_view bytes, Scan& scan) {
  constexpr const char* kExcessPointsMessage = "the file contains more points than the header declares";
  TokenReader reader(bytes);
  const PcdHeader header = read_pcd_header(reader);
  const PointTable table(header.columns, count_pcd_points(header), header.T_cloud_lidar);
  if (header.encoding == "ascii") {
    table.read_text(reader, scan);
    if (reader.read_next_line()) throw reader.make_error(kExcessPointsMessage);
  } else if (!header.has_sizes || !header.has_types) {
    throw Error("the header has no SIZE or no TYPE line");
  } else if (header.encoding == "binary") {
    table.read_binary(reader.remaining_bytes(), Packing::kLittleEndianRows, scan);
    const std::string_view trailing_bytes =
        reader.remaining_bytes().substr(table.size_bytes());  // PCL pads a file with zeros.
    if (trailing_bytes.size() >= table.row_bytes() &&
        trailing_bytes.find_first_not_of('\0') != std::string_view::npos) {
      throw Error(kExcessPointsMessage);
    }
  } else if (header.encoding == "binary_compressed") {
    table.read_binary(decompress_pcd(reader.remaining_bytes(), table.size_bytes()), Packing::kLittleEndianColumns,
                      scan);
  } else {
    throw reader.make_error("DATA is " + quote_token(header.encoding) +
                            ", but must be ascii, binary or binary_compressed");
  }
}

}  // namespace tussock::io
