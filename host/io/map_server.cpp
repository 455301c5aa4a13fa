#include "io/map_server.h"

#include <format>

#include "io/file.h"
#include "io/format_join.h"
#include "io/map_frame.h"
#include "io/yaml_scalar.h"

namespace tussock::io {
namespace {

constexpr const char* kMapVersionKey = "tussock_map_version";
constexpr int kMapVersion = 1;

}  // namespace

std::string encode_map_pgm(const Map& map) {
  std::string bytes = std::format("P5\n{} {}\n255\n", map.columns, map.rows);
  for (int row = map.rows - 1; row >= 0; --row) {
    const std::int8_t* row_start = &map.cost[static_cast<std::size_t>(row) * map.columns];
    bytes.append(row_start, row_start + map.columns);
  }
  return bytes;
}

// Only the raw mode represents both intermediate costs and unknown cells in an image without alpha. It ignores the
// thresholds, which are chosen so that a reader that ignores the mode finds no free cell. `negate` must be 0, because
// ROS 1 applies it to raw values too.
std::string format_map_yaml(const Map& map, const std::string& image_name) {
  std::string yaml = std::format(
      "image: {}\nmode: raw\nresolution: {}\norigin: [{:.6f}, {:.6f}, 0.0]\nnegate: 0\n"
      "occupied_thresh: 0.5\nfree_thresh: 0.0\n{}: {}\n",
      to_yaml_scalar(image_name), format_value(map.cell_size_m), map.origin_x_m, map.origin_y_m, kMapVersionKey,
      kMapVersion);
  // Twelve decimals keep the error below a millimetre in UTM coordinates.
  if (!is_identity(map.T_map_world)) yaml += std::format("T_map_world: {:::.12f}\n", map.T_map_world.rows);
  return yaml;
}

bool is_tussock_map_yaml(const std::filesystem::path& path) { return read_text(path).contains(kMapVersionKey); }

}  // namespace tussock::io
