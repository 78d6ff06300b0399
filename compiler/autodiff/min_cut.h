// The cheapest set of edges that separates a graph's source from its sink, by Dinic's algorithm.
#pragma once

#include <cstdint>
#include <vector>

namespace patois::autodiff {

class FlowGraph {
public:
  static constexpr uint32_t source = 0;
  static constexpr uint32_t sink = 1;
  static constexpr uint64_t unbounded = UINT64_MAX / 4;

  explicit FlowGraph(uint32_t nodeCount) : outgoing(nodeCount), levels(nodeCount), tried(nodeCount) {}

  /// Every path from the source to the sink must have a bounded edge.
  void connect(uint32_t from, uint32_t to, uint64_t capacity);
  void cut();
  /// After `cut`. Of the cheapest cuts it is the one nearest to the source.
  bool isOnSourceSide(uint32_t node) const { return levels[node] != 0; }

private:
  /// Its reverse is the one whose index differs in the lowest bit.
  struct Edge {
    uint32_t to = 0;
    uint64_t room = 0;
  };
  bool findLevels();
  uint64_t push(uint32_t node, uint64_t most);

  std::vector<Edge> edges;
  std::vector<std::vector<uint32_t>> outgoing;
  std::vector<uint32_t> levels;
  std::vector<uint32_t> tried;
};

} // namespace patois::autodiff
