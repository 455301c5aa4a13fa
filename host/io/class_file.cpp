#include "io/class_file.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <set>

#include "io/config/text.h"
#include "io/config/yaml_loader.h"
#include "io/config/yaml_values.h"
#include "io/file.h"
#include "tussock/terrain_model.h"

namespace tussock::io {
namespace {

/// Class names are written to JSON, which must be valid UTF-8, and to text tables.
bool is_printable_utf8(const std::string& text) {
  int continuation_count = 0;
  for (const unsigned char byte : text) {
    const bool is_continuation = (byte & 0xC0) == 0x80;
    if (is_continuation != (continuation_count > 0) || byte < ' ' || byte == 0xC0 || byte == 0xC1 || byte > 0xF4) {
      return false;
    }
    continuation_count = is_continuation ? continuation_count - 1 : (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
  }
  return continuation_count == 0;
}

class ClassReader {
 public:
  explicit ClassReader(const ClassSchema& schema) : schema_(schema) {}

  void read_document(const YAML::Node& document) {
    if (document.IsNull()) return;
    if (!document.IsMap()) {
      throw make_node_error(document, std::format("expected one class per line, such as '{}'", schema_.example));
    }
    for (const auto& entry : document) read_class(entry.first, entry.second);
  }

  const ClassTable& table() const { return table_; }

 private:
  void read_class(const YAML::Node& key, const YAML::Node& value) {
    const std::string& name = key.Scalar();
    std::vector<std::string>& names = table_.names;
    if (name.empty() || !is_printable_utf8(name)) {
      throw make_node_error(key, "a class name must be non-empty, printable UTF-8");
    }
    const bool has_fixed_names = !schema_.fixed_names.empty();
    if (has_fixed_names && !std::ranges::contains(schema_.fixed_names, name)) {
      throw make_node_error(key, std::format("the class must be one of {}, not {}",
                                             join_strings(schema_.fixed_names, ", "), describe_node(key)));
    }
    if (std::ranges::contains(names, name)) throw make_node_error(key, std::format("duplicate class {}", name));
    if (names.size() == kMaxTerrainClasses) throw make_node_error(key, "the class count exceeds the limit of 32");
    names.push_back(name);
    if (has_fixed_names && !value.IsScalar() && value.size() == 0) return;
    if (!value.IsMap() || value.size() == 0) {
      read_ids(key, value, table_.point_id_to_class);
      read_ids(key, value, table_.mask_id_to_class);
      return;
    }
    std::set<std::string> label_sources;
    for (const auto& entry : value) {
      const std::string label_source = entry.first.Scalar();
      if (label_source != "points" && label_source != "masks") {
        throw make_node_error(entry.first,
                              std::format("the keys of {} must be 'points' or 'masks', not '{}'", name, label_source));
      }
      if (!label_sources.insert(label_source).second) {
        throw make_node_error(entry.first, std::format("duplicate key {}.{}", name, label_source));
      }
      read_ids(entry.first, entry.second,
               label_source == "points" ? table_.point_id_to_class : table_.mask_id_to_class);
    }
  }

  void read_ids(const YAML::Node& key, const YAML::Node& ids, std::vector<std::uint8_t>& id_to_class) const {
    if (ids.IsScalar()) return read_id(key, ids.Scalar(), id_to_class);
    if (!ids.IsSequence() || ids.size() == 0) {
      throw make_node_error(
          key, std::format("{} must be a list of ids, such as '{}'", table_.names.back(), schema_.example));
    }
    for (const YAML::Node& id : ids) read_id(id, id.Scalar(), id_to_class);
  }

  /// Accepts only decimal ids. yaml-cpp would read 010 as octal.
  void read_id(const YAML::Node& node, const std::string& text, std::vector<std::uint8_t>& id_to_class) const {
    constexpr std::size_t kMaxQuotedLength = 40;
    const std::vector<std::string>& names = table_.names;
    std::uint16_t id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    if (error != std::errc{} || end != text.data() + text.size()) {
      throw make_node_error(node, std::format("the ids of {} must be integers from 0 to 65535, such as '{}', not '{}'",
                                              names.back(), schema_.example, text.substr(0, kMaxQuotedLength)));
    }
    if (const std::size_t existing_class = id_to_class[id]; existing_class != 0 && existing_class != names.size()) {
      throw make_node_error(
          node, std::format("id {} belongs to both {} and {}", id, names[existing_class - 1], names.back()));
    }
    id_to_class[id] = static_cast<std::uint8_t>(names.size());
  }

  ClassSchema schema_;
  ClassTable table_;
};

}  // namespace

ClassTable parse_classes(const std::string& yaml, const std::string& source, const ClassSchema& schema) {
  ClassReader reader(schema);
  try {
    for (const YAML::Node& document : load_yaml(yaml)) reader.read_document(document);
  } catch (const YAML::Exception& error) {
    throw make_yaml_error(source, error);
  }
  if (reader.table().names.empty()) {
    throw make_file_error(
        source, std::format("the file defines no classes; expected one class per line, such as '{}'", schema.example));
  }
  return reader.table();
}

ClassTable read_classes(const std::filesystem::path& path, const ClassSchema& schema) {
  return parse_classes(read_text(path, kMaxYamlBytes), path.string(), schema);
}

}  // namespace tussock::io
