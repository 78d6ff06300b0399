#include "compiler/autodiff/min_cut.h"

#include <algorithm>

namespace patois::autodiff {

void FlowGraph::connect(uint32_t from, uint32_t to, uint64_t capacity) {
  outgoing[from].push_back(edges.size());
  edges.push_back({to, capacity});
  outgoing[to].push_back(edges.size());
  edges.push_back({from, 0});
}

void FlowGraph::cut() {
  while (findLevels()) {
    std::ranges::fill(tried, 0);
    push(source, unbounded);
  }
}

bool FlowGraph::findLevels() {
  std::ranges::fill(levels, 0);
  levels[source] = 1;
  std::vector<uint32_t> reached{source};
  for (size_t i = 0; i < reached.size(); ++i)
    for (const uint32_t index : outgoing[reached[i]])
      if (const Edge& edge = edges[index]; edge.room != 0 && levels[edge.to] == 0) {
        levels[edge.to] = levels[reached[i]] + 1;
        reached.push_back(edge.to);
      }
  return levels[sink] != 0;
}

uint64_t FlowGraph::push(uint32_t node, uint64_t most) {
  if (node == sink)
    return most;
  uint64_t pushed = 0;
  for (; tried[node] < outgoing[node].size(); ++tried[node]) {
    const uint32_t index = outgoing[node][tried[node]];
    if (edges[index].room == 0 || levels[edges[index].to] != levels[node] + 1)
      continue;
    const uint64_t amount = push(edges[index].to, std::min(most - pushed, edges[index].room));
    edges[index].room -= amount;
    edges[index ^ 1].room += amount;
    if ((pushed += amount) == most)
      break;
  }
  return pushed;
}

} // namespace patois::autodiff
