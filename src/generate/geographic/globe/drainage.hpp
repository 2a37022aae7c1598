#pragma once

#include "generate/geographic/globe/node_grid.hpp"

namespace terrella::geographic {

/// Where the water of each node goes, by Priority-Flood (Barnes, Lehman and Mulla, 2014). Heights are compared as
/// integers, and ties go by the node's number, so there is one answer.
struct Drainage {
  /// Water ends in the nodes that are `seas`, or else in the lowest. It goes round those that are `shunned`, if it can.
  Drainage(const NodeGrid& grid, std::span<const float> heights, const std::vector<bool>& seas,
           const std::vector<bool>& shunned);

  std::vector<Node> order;      ///< Those that drain, each after its receiver.
  std::vector<Node> receivers;  ///< `no_node` where water ends.
  std::vector<float> spills;    ///< How high water would stand on each.

  /// Each node's amount, with those of all that drain through it.
  std::vector<float> gather(std::vector<float> amounts) const;
  /// Wears each node down towards its receiver, by the stream power law in its implicit form (Braun and Willett, 2013).
  /// `flows` count nodes.
  void erode(std::span<const float> flows, float rate, std::span<float> heights) const;
};

/// The nodes under sea level, but for those in puddles of a few.
std::vector<bool> find_seas(const NodeGrid& grid, std::span<const float> heights);

/// Calls `claim(node)` for a node and then, while that returns true, for those next to it. Returns those claimed.
template <typename Claim>
std::vector<Node> spread_from(const NodeGrid& grid, Node first, Claim&& claim) {
  std::vector<Node> found;
  if (claim(first)) found.push_back(first);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Node next : grid.neighbours(found[i])) {
      if (claim(next)) found.push_back(next);
    }
  }
  return found;
}

}  // namespace terrella::geographic
