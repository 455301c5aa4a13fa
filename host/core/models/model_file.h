// The container format of all model files. Numbers are little-endian.
//
//   "TUSSOCK\0" | kind, FourCC | version, u32 | payload size, u32 | payload | CRC-32 of the preceding bytes, u32
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tussock/error.h"

namespace tussock {

inline constexpr std::size_t kMaxModelBytes = std::size_t{64} << 20;

struct ModelKind {
  std::string_view fourcc;
  const char* name;
  std::uint32_t version;  ///< The version that this release writes, and the newest that it reads.
};

/// Returns `payload` with the header and the checksum added.
std::string pack_model_file(const ModelKind& kind, std::string_view payload);

struct UnpackedModelFile {
  std::uint32_t version;
  std::string_view payload;
};
/// Returns the payload within `bytes`. Throws `Error` if they are truncated, corrupt, of another kind or of a newer
/// version.
UnpackedModelFile unpack_model_file(const ModelKind& kind, std::string_view bytes);

/// Returns the contents of a file of at most `kMaxModelBytes`.
std::string read_model_file(const std::string& path);

static_assert(std::endian::native == std::endian::little);
/// A type that is stored as its raw bytes.
template <class T>
concept RawValue = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// The writer and the reader have the same call signature, so one `serialize(archive, value)` defines each structure.
// Lists and strings are stored as a u32 count followed by the elements.

class ModelWriter {
 public:
  template <class... Values>
  void operator()(Values&... values) {
    (write(values), ...);
  }
  const std::string& bytes() const { return bytes_; }
  /// Returns whether the file has the fields that were added in `version`.
  static bool has_version(std::uint32_t /*version*/) { return true; }

 private:
  template <class T>
  void write(T& value) {
    if constexpr (RawValue<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      serialize(*this, value);
    }
  }
  template <class T>
  void write(std::vector<T>& list) {
    write_list(list);
  }
  void write(std::string& text) { write_list(text); }

  template <class List>
  void write_list(List& list) {
    auto size = static_cast<std::uint32_t>(list.size());
    write(size);
    for (auto& element : list) write(element);
  }

  std::string bytes_;
};

class ModelReader {
 public:
  explicit ModelReader(const UnpackedModelFile& file) : version_(file.version), unread_(file.payload) {}

  template <class... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }
  bool has_version(std::uint32_t version) const { return version_ >= version; }
  void check_fully_read() const {
    if (!unread_.empty())
      throw Error("the model is corrupt: " + std::to_string(unread_.size()) + " payload bytes follow the last field");
  }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (RawValue<T>) {
      require_bytes(sizeof value);
      unread_.copy(reinterpret_cast<char*>(&value), sizeof value);
      unread_.remove_prefix(sizeof value);
    } else {
      serialize(*this, value);
    }
  }
  template <class T>
  void read(std::vector<T>& list) {
    read_list(list);
  }
  void read(std::string& text) { read_list(text); }

  template <class List>
  void read_list(List& list) {
    std::uint32_t size = 0;
    read(size);
    require_bytes(std::size_t{size} * (std::is_same_v<List, std::vector<std::string>> ? sizeof size : 1));
    list.resize(size);
    for (auto& element : list) read(element);
  }

  void require_bytes(std::size_t bytes) const {
    if (bytes > unread_.size()) throw Error("the model is corrupt: a field extends past the end of the payload");
  }

  std::uint32_t version_;
  std::string_view unread_;
};

// `Model` must have overloads of `serialize` and `validate`.

template <class Model>
std::string encode_model(const ModelKind& kind, Model model) {
  validate(model);
  ModelWriter writer;
  writer(model);
  return pack_model_file(kind, writer.bytes());
}

template <class Model>
Model decode_model(const ModelKind& kind, std::string_view bytes) {
  Model model;
  ModelReader reader(unpack_model_file(kind, bytes));
  reader(model);
  reader.check_fully_read();
  validate(model);
  return model;
}

template <class Model>
std::shared_ptr<const Model> load_model(const ModelKind& kind, const std::string& path) {
  try {
    return std::make_shared<Model>(decode_model<Model>(kind, read_model_file(path)));
  } catch (const Error& error) {
    throw Error(path + ": " + error.what());
  }
}

}  // namespace tussock
