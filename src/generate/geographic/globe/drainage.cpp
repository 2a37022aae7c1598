#include "generate/geographic/globe/drainage.hpp"

#include <ranges>

#include <queue>

namespace terrella::geographic {

// The lowest land is taken first, even behind a rim, so water crosses a basin along its bottom.
Drainage::Drainage(const NodeGrid& grid, std::span<const float> heights, const std::vector<bool>& seas,
                   const std::vector<bool>& shunned)
    : receivers(grid.size(), no_node), spills(grid.size()) {
  constexpr int node_bits = 20;
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> open;
  const auto offer = [&](Node node) {
    const auto rank = std::uint64_t((double(heights[node]) + (shunned[node] ? 0x1p26 : 0x1p24)) * 1024);
    open.push(rank << node_bits | node);
  };
  std::vector<bool> reached = seas;
  for (Node node = 0; node < grid.size(); ++node) {
    if (seas[node] && !std::ranges::all_of(grid.neighbours(node), [&](Node next) { return seas[next]; })) offer(node);
  }
  if (open.empty()) {
    const auto lowest = Node(std::ranges::min_element(heights) - heights.begin());
    reached[lowest] = true;
    spills[lowest] = std::max(heights[lowest], 0.0F);
    offer(lowest);
  }
  while (!open.empty()) {
    const auto node = Node(open.top() & ((1U << node_bits) - 1));
    open.pop();
    for (const Node next : grid.neighbours(node)) {
      if (reached[next]) continue;
      reached[next] = true;
      receivers[next] = node;
      spills[next] = std::max(heights[next], spills[node]);
      order.push_back(next);
      offer(next);
    }
  }
}

std::vector<float> Drainage::gather(std::vector<float> amounts) const {
  for (const Node node : order | std::views::reverse) amounts[receivers[node]] += amounts[node];
  return amounts;
}

void Drainage::erode(std::span<const float> flows, float rate, std::span<float> heights) const {
  for (const Node node : order) {
    const float below = std::max(heights[receivers[node]], 0.0F);
    const float power = rate * std::max(std::sqrt(flows[node]) - 0.8F, 0.0F);
    if (heights[node] > below) heights[node] = (heights[node] + power * below) / (1 + power);
  }
}

std::vector<bool> find_seas(const NodeGrid& grid, std::span<const float> heights) {
  constexpr std::size_t fewest = 16;
  std::vector<bool> seas(grid.size());
  std::vector<bool> seen(grid.size());
  for (Node first = 0; first < grid.size(); ++first) {
    const std::vector<Node> body = spread_from(grid, first, [&](Node node) {
      const bool is_new = heights[node] < 0 && !seen[node];
      if (is_new) seen[node] = true;
      return is_new;
    });
    for (const Node node : body) seas[node] = body.size() >= fewest;
  }
  return seas;
}

}  // namespace terrella::geographic
