#include "kernels/terrain/graph_cut.h"

#include <cstddef>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>

namespace tussock::test {

double compute_min_energy(const reference::RandomField& field) {
  struct Arc {
    double capacity;
    double residual;
    boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>::edge_descriptor reverse;
  };
  const std::size_t source = field.unary_energies.size();
  const std::size_t sink = source + 1;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Arc> graph(sink + 1);
  const auto add_arc_pair = [&](std::size_t from, std::size_t to, double capacity) {
    const auto forward = add_edge(from, to, graph).first;
    const auto backward = add_edge(to, from, graph).first;
    graph[forward] = {capacity, 0, backward};
    graph[backward] = {capacity, 0, forward};
  };
  for (std::size_t cell = 0; cell < source; ++cell) {
    if (field.unary_energies[cell].empty()) continue;
    add_arc_pair(source, cell, field.unary_energies[cell][0]);
    add_arc_pair(cell, sink, field.unary_energies[cell][1]);
  }
  for (const reference::RandomField::Link& link : field.links) add_arc_pair(link.cell, link.neighbor, link.energy);
  return boost::boykov_kolmogorov_max_flow(graph, get(&Arc::capacity, graph), get(&Arc::residual, graph),
                                           get(&Arc::reverse, graph), get(boost::vertex_index, graph), source, sink);
}

}  // namespace tussock::test
