#include <algorithm>
#include <array>

#include "io/config/text.h"
#include "io/point_table.h"
#include "io/scan_parsers.h"

namespace tussock::io {
namespace {

struct PlyElement {
  std::string name;
  std::size_t row_count = 0;
  std::vector<PointColumn> columns{};
  bool has_list = false;  ///< Rows with a list property have variable length.
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;
};

PointColumn read_ply_property(const TokenReader& reader) {
  struct Type {
    std::string_view name;
    std::string_view sized_name;
    char type;
    std::size_t size_bytes;
  };
  constexpr std::array<Type, 10> kTypes{{{"char", "int8", 'I', 1},
                                         {"uchar", "uint8", 'U', 1},
                                         {"short", "int16", 'I', 2},
                                         {"ushort", "uint16", 'U', 2},
                                         {"int", "int32", 'I', 4},
                                         {"uint", "uint32", 'U', 4},
                                         {"", "int64", 'I', 8},
                                         {"", "uint64", 'U', 8},
                                         {"float", "float32", 'F', 4},
                                         {"double", "float64", 'F', 8}}};
  const std::string name = to_lower_case(std::string(reader.tokens()[1]));
  for (const Type& type : kTypes) {
    if (name == type.name || name == type.sized_name) {
      return {std::string(reader.tokens()[2]), type.type, type.size_bytes};
    }
  }
  throw reader.make_error(quote_token(name) + " is not a PLY type");
}

PlyHeader read_ply_header(TokenReader& reader) {
  const auto get_lower_case_token = [&](std::size_t i) { return to_lower_case(std::string(reader.tokens()[i])); };
  if (!reader.read_next_line() || get_lower_case_token(0) != "ply") {
    throw Error("not a PLY file: it does not start with 'ply'");
  }
  PlyHeader header;
  while (reader.read_next_line()) {
    const std::string key = get_lower_case_token(0);
    const bool has_arguments = reader.tokens().size() >= 3;
    if (key == "end_header") return header;
    if (key == "format" && has_arguments) {
      header.format = get_lower_case_token(1);
    } else if (key == "element" && has_arguments) {
      header.elements.push_back({get_lower_case_token(1), reader.parse_count(2)});
    } else if (key == "property" && has_arguments && !header.elements.empty()) {
      PlyElement& element = header.elements.back();
      element.has_list |= get_lower_case_token(1) == "list";
      if (!element.has_list) element.columns.push_back(read_ply_property(reader));
    } else if (key != "comment" && key != "obj_info") {
      throw reader.make_error(quote_token(key) + " starts an incomplete or unexpected PLY header line");
    }
  }
  throw Error("truncated file: missing end_header");
}

constexpr const char* kTruncatedBeforeVerticesMessage = "truncated file: it ends before the vertex data";

void skip_ply_lines(const PlyElement& element, TokenReader& reader) {
  for (std::size_t i = 0; i < element.row_count; ++i) {
    if (!reader.read_next_line()) throw Error(kTruncatedBeforeVerticesMessage);
  }
}

void skip_ply_bytes(const PlyElement& element, std::string_view& bytes) {
  if (element.has_list && element.row_count > 0) {
    throw Error("an element with a list property precedes the vertices; save the file with only vertices");
  }
  for (const PointColumn& column : element.columns) {
    if (element.row_count > bytes.size() / column.size_bytes) throw Error(kTruncatedBeforeVerticesMessage);
    bytes.remove_prefix(element.row_count * column.size_bytes);
  }
}

}  // namespace

void parse_ply(std::string_view bytes, Scan& scan) {
  TokenReader reader(bytes);
  const auto [format, elements] = read_ply_header(reader);
  const auto vertices = std::ranges::find(elements, "vertex", &PlyElement::name);
  if (vertices == elements.end()) throw Error("missing element 'vertex'");
  if (vertices->has_list) {
    throw Error("list properties in the element 'vertex' are not supported; save the file without them");
  }
  const PointTable table(vertices->columns, vertices->row_count);
  if (format == "ascii") {
    for (auto element = elements.begin(); element != vertices; ++element) skip_ply_lines(*element, reader);
    table.read_text(reader, scan);
    if (vertices + 1 == elements.end() && reader.read_next_line()) {
      throw reader.make_error("the file contains more points than the header declares");
    }
  } else if (format == "binary_little_endian" || format == "binary_big_endian") {
    std::string_view body = reader.remaining_bytes();
    for (auto element = elements.begin(); element != vertices; ++element) skip_ply_bytes(*element, body);
    table.read_binary(body, format == "binary_big_endian" ? Packing::kBigEndianRows : Packing::kLittleEndianRows, scan);
  } else {
    throw Error("the format is " + quote_token(format) +
                ", but must be ascii, binary_little_endian or binary_big_endian");
  }
}

}  // namespace tussock::io
