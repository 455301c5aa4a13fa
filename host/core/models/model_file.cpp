#include "core/models/model_file.h"

#include <array>
#include <filesystem>
#include <fstream>

namespace tussock {
namespace {

constexpr std::string_view kMagic{"TUSSOCK\0", 8};
constexpr std::size_t kHeaderBytes = kMagic.size() + 12;
constexpr std::size_t kChecksumBytes = 4;

/// Returns the CRC-32 of zlib, implemented here so that the library need not link zlib.
std::uint32_t compute_crc32(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) table[byte] = table[byte] >> 1 ^ ((table[byte] & 1) != 0 ? 0xEDB88320 : 0);
    }
    return table;
  }();
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) crc = kTable[(crc ^ static_cast<std::uint8_t>(byte)) & 0xFF] ^ crc >> 8;
  return ~crc;
}

std::string encode_uint32(std::uint32_t value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

}  // namespace

std::string pack_model_file(const ModelKind& kind, std::string_view payload) {
  std::string bytes(kMagic);
  bytes.append(kind.fourcc).append(encode_uint32(kind.version)).append(encode_uint32(payload.size())).append(payload);
  if (bytes.size() + kChecksumBytes > kMaxModelBytes) throw Error("the model would exceed 64 MiB; use fewer trees");
  return bytes + encode_uint32(compute_crc32(bytes));
}

UnpackedModelFile unpack_model_file(const ModelKind& kind, std::string_view bytes) {
  if (bytes.empty()) throw Error("the model is empty");
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) throw Error("this is not a Tussock model");
  if (bytes.size() < kHeaderBytes + kChecksumBytes)
    throw Error("the model is truncated: its " + std::to_string(bytes.size()) +
                " bytes cannot hold a header and a checksum");
  if (bytes.substr(kMagic.size(), 4) != kind.fourcc) {
    throw Error(std::string("wrong model kind: expected ") + kind.name);
  }
  std::uint32_t version = 0;
  std::uint32_t byte_count = 0;
  ModelReader({.version = 0, .payload = bytes.substr(kMagic.size() + 4)})(version, byte_count);
  if (version > kind.version) {
    throw Error("the model has format version " + std::to_string(version) + ", and this release reads up to " +
                std::to_string(kind.version) + "; use a newer release of Tussock");
  }
  const std::size_t checksum_offset = kHeaderBytes + byte_count;
  if (bytes.size() < checksum_offset + kChecksumBytes) {
    throw Error("the model is truncated: it has " + std::to_string(bytes.size()) + " of its " +
                std::to_string(checksum_offset + kChecksumBytes) + " bytes");
  }
  if (bytes.substr(checksum_offset) != encode_uint32(compute_crc32(bytes.substr(0, checksum_offset)))) {
    throw Error("the model is corrupt: its checksum does not match");
  }
  return {version, bytes.substr(kHeaderBytes, byte_count)};
}

std::string read_model_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t byte_count = std::filesystem::file_size(path, error);
  if (error) throw Error("cannot read it: " + error.message());
  if (byte_count > kMaxModelBytes)
    throw Error("the file size, " + std::to_string(byte_count) + " bytes, exceeds the model size limit of 64 MiB");
  std::string bytes(byte_count, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(byte_count))) {
    throw Error("cannot read it");
  }
  return bytes;
}

}  // namespace tussock
