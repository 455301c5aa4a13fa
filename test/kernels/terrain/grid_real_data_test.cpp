// The terrain grid's coverage of labelled ground in real scans.
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <set>
#include <string_view>

#include "eval/truth_class.h"
#include "kernels/terrain/grid_fixtures.h"
#include "support/baseline.h"
#include "support/real_data.h"

namespace tussock::test {
namespace {

struct GroundCellCounts {
  double cell_count = 0;
  double sample_count = 0;
  double obstacle_count = 0;
};

/// Adds to `counts` the cells that contain labelled ground points with x in [6, 15) m and |y| < 8 m.
void count_ground_cells(const std::filesystem::path& labels_path, GridBase base, GroundCellCounts& counts) {
  const auto points =
      read_data<float>(labels_path.parent_path() / "../velodyne" / labels_path.filename().replace_extension(".bin"));
  const auto ids = read_data<std::uint32_t>(labels_path);
  const GridTestRun grid(CloudView::xyzi(points.data(), ids.size()), make_grid_config(base));
  std::set<int> cells;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const bool is_in_region = points[4 * i] >= 6 && points[4 * i] < 15 && std::abs(points[4 * i + 1]) < 8;
    if (is_in_region && eval::get_truth_class(ids[i] & 0xFFFFU) == eval::TruthClass::kGround)
      cells.insert(grid.samples.point_to_cell[i]);
  }
  for (const int cell : cells) {
    ++counts.cell_count;
    if (grid.find_features(cell) != nullptr) ++counts.sample_count;
    if (grid.is_obstacle(cell)) ++counts.obstacle_count;
  }
}

/// Evaluates the first scan of each KITTI sequence.
void expect_ground_cell_baselines(GridBase base, std::string_view base_name) {
  GroundCellCounts counts;
  for (const std::filesystem::path& sequence : list_sequences("kitti")) {
    count_ground_cells(list_files(sequence / "labels").front(), base, counts);
  }
  expect_baseline(std::format("terrain_grid.{}.kitti.ground_sampled", base_name),
                  counts.sample_count / counts.cell_count);
  expect_baseline(std::format("terrain_grid.{}.kitti.ground_obstacle", base_name),
                  counts.obstacle_count / counts.cell_count);
}

TEST(TerrainGridRealData, GroundCellCoverageMeetsTheBaselines) {
  REQUIRE_REAL_DATA();
  expect_ground_cell_baselines(GridBase::kGroundSurface, "surface");
  expect_ground_cell_baselines(GridBase::kPlane, "plane");
}

}  // namespace
}  // namespace tussock::test
