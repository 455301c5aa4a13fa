// A flood fill of the configuration space: the robot's center is a cell center, and its heading is discrete.
#include "eval/reachability.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "eval/map_cells.h"

namespace tussock::eval {
namespace {

/// Headings span half a turn, because the footprint is symmetric.
constexpr int kHeadingCount = 16;
constexpr double kHeadingStepRad = std::numbers::pi / kHeadingCount;

/// Bit `k` stands for the heading `k * kHeadingStepRad`.
using HeadingSet = std::uint16_t;

/// The cells of one row that a footprint overlaps, as offsets from the cell at its center.
struct FootprintRow {
  int row = 0;
  int first_column = 0;
  int column_count = 0;
};

std::vector<FootprintRow> rasterize_footprint(const RobotConfig& robot, double cell_size_m, double yaw_rad) {
  constexpr double kMinOverlapCells = 1e-3;  // A footprint that only touches a cell's border does not overlap it.
  const double half_length = 0.5 * robot.length_m / cell_size_m;
  const double half_width = 0.5 * robot.width_m / cell_size_m;
  const double cosine = std::cos(yaw_rad);
  const double sine = std::sin(yaw_rad);
  // The separating axis test: along the grid's axes it bounds the loops, and along the robot's it selects cells.
  const auto get_max_offset = [](double half_extent) { return static_cast<int>(half_extent + 0.5 - kMinOverlapCells); };
  const int max_column = get_max_offset(half_length * std::abs(cosine) + half_width * std::abs(sine));
  const int max_row = get_max_offset(half_length * std::abs(sine) + half_width * std::abs(cosine));
  const double cell_half_extent = 0.5 * (std::abs(cosine) + std::abs(sine)) - kMinOverlapCells;
  std::vector<FootprintRow> footprint;
  for (int row = -max_row; row <= max_row; ++row) {
    FootprintRow cells{.row = row};
    for (int column = -max_column; column <= max_column; ++column) {
      const bool overlaps = std::abs(column * cosine + row * sine) < half_length + cell_half_extent &&
                            std::abs(row * cosine - column * sine) < half_width + cell_half_extent;
      if (overlaps && cells.column_count++ == 0) cells.first_column = column;
    }
    if (cells.column_count > 0) footprint.push_back(cells);
  }
  return footprint;
}

class ConfigurationSpace {
 public:
  ConfigurationSpace(const Map& map, const RobotConfig& robot) : map_(map), free_run_lengths_(get_cell_count(map)) {
    for (int heading = 0; heading < kHeadingCount; ++heading) {
      footprints_[heading] = rasterize_footprint(robot, map.cell_size_m, heading * kHeadingStepRad);
    }
    for (int row = 0; row < map.rows; ++row) {
      int run_length = 0;
      for (int cell = (row + 1) * map.columns - 1; cell >= row * map.columns; --cell) {
        run_length = is_free(map.cost[cell]) ? run_length + 1 : 0;
        free_run_lengths_[cell] = run_length;
      }
    }
  }

  /// Returns the headings at which a footprint that is centered on the cell overlaps only free cells.
  HeadingSet find_feasible_headings(int column, int row) const {
    const auto is_row_free = [&](const FootprintRow& cells) {
      const int first_column = column + cells.first_column;
      return contains_cell(map_, first_column, row + cells.row) &&
             free_run_lengths_[(row + cells.row) * map_.columns + first_column] >= cells.column_count;
    };
    HeadingSet headings = 0;
    for (int heading = 0; heading < kHeadingCount; ++heading) {
      if (std::ranges::all_of(footprints_[heading], is_row_free)) headings |= 1U << heading;
    }
    return headings;
  }

  /// Returns for each cell whether a footprint overlaps it. `headings` has the feasible headings to use at each cell.
  std::vector<bool> find_covered_cells(const std::vector<HeadingSet>& headings) const {
    std::vector<int> run_lengths(headings.size());
    for (int cell = 0; cell < std::ssize(headings); ++cell) {
      for (unsigned remaining = headings[cell]; remaining != 0; remaining &= remaining - 1) {
        for (const FootprintRow& cells : footprints_[std::countr_zero(remaining)]) {
          int& run_length = run_lengths[cell + cells.row * map_.columns + cells.first_column];
          run_length = std::max(run_length, cells.column_count);
        }
      }
    }
    std::vector<bool> is_covered;
    for (int remaining_count = 0; const int run_length : run_lengths) {
      remaining_count = std::max(remaining_count - 1, run_length);
      is_covered.push_back(remaining_count > 0);
    }
    return is_covered;
  }

 private:
  const Map& map_;
  std::array<std::vector<FootprintRow>, kHeadingCount> footprints_;
  std::vector<int> free_run_lengths_;  ///< The number of consecutive free cells from each cell along its row.
};

/// Returns the headings that rotation reaches from `start` without leaving `feasible`.
HeadingSet expand_by_rotation(HeadingSet start, HeadingSet feasible) {
  HeadingSet headings = start & feasible;
  for (HeadingSet previous = 0; headings != previous;) {
    previous = headings;
    headings |= (std::rotl(previous, 1) | std::rotr(previous, 1)) & feasible;
  }
  return headings;
}

}  // namespace

std::vector<bool> find_reachable_cells(const Map& map, const RobotConfig& robot, const Eigen::Vector2d& position_m,
                                       double yaw_rad) {
  const ConfigurationSpace space(map, robot);
  std::vector<HeadingSet> reached(get_cell_count(map));
  std::vector<int> pending_cells;
  const auto enter_cell = [&](int column, int row, HeadingSet headings) {
    if (!contains_cell(map, column, row)) return;
    const int cell = row * map.columns + column;
    const HeadingSet new_headings = headings & ~reached[cell];
    if (new_headings == 0) return;
    const HeadingSet added = expand_by_rotation(new_headings, space.find_feasible_headings(column, row));
    if (added == 0) return;
    reached[cell] |= added;
    pending_cells.push_back(cell);
  };

  // The start is the discrete configurations that surround the robot's pose.
  const int start_heading = static_cast<int>(std::floor(yaw_rad / kHeadingStepRad));
  for_each_cell_in_radius(map, position_m, map.cell_size_m, [&](int cell) {
    enter_cell(cell % map.columns, cell / map.columns, std::rotl(HeadingSet{0b11}, start_heading));
  });
  while (!pending_cells.empty()) {
    const int cell = pending_cells.back();
    pending_cells.pop_back();
    for (const int step : {-1, 1}) {
      enter_cell(cell % map.columns + step, cell / map.columns, reached[cell]);
      enter_cell(cell % map.columns, cell / map.columns + step, reached[cell]);
    }
  }
  return space.find_covered_cells(reached);
}

}  // namespace tussock::eval
