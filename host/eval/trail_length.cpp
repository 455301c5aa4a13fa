#include "eval/trail_length.h"

#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "eval/map_cells.h"

namespace tussock::eval {
namespace {

/// A path length in cell sizes, and the index of the cell at which the path ends.
using PathEnd = std::pair<double, int>;

/// Runs Dijkstra's algorithm from `start_cell`, removes its component from `cells`, and returns the farthest cell.
PathEnd remove_component(const Map& map, int start_cell, std::set<int>& cells) {
  std::priority_queue<PathEnd, std::vector<PathEnd>, std::greater<>> queue;
  PathEnd farthest{0, start_cell};
  for (queue.push(farthest); !queue.empty();) {
    const auto [length, cell] = queue.top();
    queue.pop();
    if (cells.erase(cell) == 0) continue;
    farthest = {length, cell};
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const int neighbor = cell + dy * map.columns + dx;
        if (contains_cell(map, cell % map.columns + dx, cell / map.columns + dy) && cells.contains(neighbor)) {
          queue.emplace(length + std::hypot(dx, dy), neighbor);
        }
      }
    }
  }
  return farthest;
}

}  // namespace

double measure_trail_length_m(const Map& map, std::set<int> cells) {
  // The first search finds one end of a component, and the second search finds the other end from there.
  std::set<int> unmeasured_cells = cells;
  double length = 0;
  while (!cells.empty()) {
    const int end_cell = remove_component(map, *cells.begin(), cells).second;
    length += remove_component(map, end_cell, unmeasured_cells).first + 1;
  }
  return length * map.cell_size_m;
}

}  // namespace tussock::eval
