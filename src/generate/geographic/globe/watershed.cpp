#include "generate/geographic/globe/watershed.hpp"

#include <ranges>

#include <map>

namespace terrella::geographic {

Watershed::Watershed(const Plan& plan, const NodeGrid& grid, std::vector<float>& heights, std::span<const float> rain,
                     const std::vector<bool>& shunned)
    : seas(find_seas(grid, heights)),
      drainage(grid, heights, seas, shunned),
      least_flow(!plan.has_rivers()
                     ? HUGE_VALF
                     : float(1.1 + 430 * plan.cell / plan.spacing) * (plan.style.terraces > 0 ? 0.3F : 1)),
      levels(grid.size()),
      lakes(grid.size()) {
  for (Node node = 0; node < grid.size(); ++node) levels[node] = std::max(heights[node] - float(plan.cell), 0.0F);
  find_flows(grid, rain, shunned);
  if (!plan.has_rivers()) return;
  const std::vector basins = find_lakes(plan, grid, heights, rain, shunned);
  drain_shores(grid);
  find_flows(grid, rain, shunned);
  cut_levels(basins);
  if (!plan.planet.heightmap) build_deltas(plan, grid, heights);
}

void Watershed::find_flows(const NodeGrid& grid, std::span<const float> rain, const std::vector<bool>& shunned) {
  flows.resize(grid.size());
  for (Node node = 0; node < grid.size(); ++node) flows[node] = seas[node] ? 0 : 0.12F + rain[node];
  flows = drainage.gather(std::move(flows));
  // No river runs where it could not go on to the sea.
  for (const Node node : drainage.order) {
    const Node next = drainage.receivers[node];
    if (shunned[node] || (!seas[next] && flows[next] == 0)) flows[node] = 0;
  }
}

// A closed basin is a lake at its spill height, if it is deep and wet enough, and not vast. Rivers cut through the
// rest.
std::vector<std::vector<Node>> Watershed::find_lakes(const Plan& plan, const NodeGrid& grid,
                                                     std::span<const float> heights, std::span<const float> rain,
                                                     const std::vector<bool>& shunned) {
  constexpr std::size_t most_nodes = 160;
  const auto least_depth = float(std::max(2 * plan.cell, 0.006 * plan.peak));
  const std::vector<float>& spills = drainage.spills;
  std::vector<std::vector<Node>> basins;
  std::vector<bool> seen(grid.size());
  for (const Node first : drainage.order) {
    float deepest = 0;
    float flow = 0;
    float wettest = 0;
    bool is_allowed = true;
    std::vector<Node> basin = spread_from(grid, first, [&](Node node) {
      if (seen[node] || seas[node] || spills[node] != spills[first] || heights[node] >= spills[node]) return false;
      seen[node] = true;
      deepest = std::max(deepest, spills[node] - heights[node]);
      flow = std::max(flow, flows[node]);
      wettest = std::max(wettest, rain[node]);
      is_allowed = is_allowed && !shunned[node] && flows[node] > 0;
      return true;
    });
    if (!is_allowed || deepest < least_depth || basin.size() > most_nodes || flow < least_flow ||
        wettest < 0.25F * plan.style.rain)
      continue;
    for (const Node node : basin) {
      lakes[node] = true;
      levels[node] = std::max(spills[node] - float(plan.cell), 0.0F);
    }
    basins.push_back(std::move(basin));
  }
  return basins;
}

// No river runs along a lake's shore: it turns in.
void Watershed::drain_shores(const NodeGrid& grid) {
  std::vector<Node>& receivers = drainage.receivers;
  for (const Node node : drainage.order) {
    for (const Node next : grid.neighbours(node)) {
      if (lakes[next] && !lakes[node] && drainage.spills[node] > drainage.spills[next]) receivers[node] = next;
    }
  }
  std::vector<bool> is_placed(grid.size());
  std::vector<Node> order;
  for (const Node first : drainage.order) {
    const auto placed = std::ssize(order);
    for (Node node = first; receivers[node] != no_node && !is_placed[node]; node = receivers[node]) {
      is_placed[node] = true;
      order.push_back(node);
    }
    std::reverse(order.begin() + placed, order.end());
  }
  drainage.order = std::move(order);
}

// A river cuts through whatever stands in its way. It is level as it comes to a lake or the sea.
void Watershed::cut_levels(const std::vector<std::vector<Node>>& basins) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    const auto lower = [&](Node node, float level) {
      has_changed = has_changed || level < levels[node];
      levels[node] = std::min(levels[node], level);
    };
    for (const Node node : drainage.order | std::views::reverse) {
      if (!has_river(node)) continue;
      const Node next = drainage.receivers[node];
      lower(next, levels[node]);
      if (lakes[next] || drainage.receivers[next] == no_node) lower(node, levels[next]);
    }
    for (const std::vector<Node>& basin : basins) {
      const float level = levels[std::ranges::min(basin, {}, [this](Node node) { return levels[node]; })];
      for (const Node node : basin) lower(node, level);
    }
  }
}

void Watershed::build_deltas(const Plan& plan, const NodeGrid& grid, std::vector<float>& heights) {
  std::vector<std::pair<float, Node>> mouths;
  for (const Node node : drainage.order) {
    if (seas[drainage.receivers[node]] && flows[node] > 12 * least_flow) mouths.emplace_back(-flows[node], node);
  }
  std::ranges::sort(mouths);
  mouths.resize(std::min(mouths.size(), grid.size() / 2500 + 1));
  for (const auto& [flow, node] : mouths) build_delta(plan, grid, node, heights);
}

// Silt fills the sea in a fan, and the river parts to cross it. Each node of the fan is reached from one nearer the
// mouth.
void Watershed::build_delta(const Plan& plan, const NodeGrid& grid, Node mouth, std::vector<float>& heights) {
  const double reach = plan.spacing * (plan.spacing < 2000 ? 3.7 : 2.6) / plan.radius;
  const auto distance = [&](Node node) { return glm::distance(grid.directions()[node], grid.directions()[mouth]); };
  std::map<Node, Node> sources;
  std::vector<Node> fan = {mouth};
  std::vector<Node> outlets;
  for (std::size_t i = 0; i < fan.size(); ++i) {
    for (const Node next : grid.neighbours(fan[i])) {
      if (seas[next] && sources.emplace(next, fan[i]).second) (distance(next) < reach ? fan : outlets).push_back(next);
    }
  }
  if (outlets.size() < 6 || !seas[drainage.receivers[mouth]]) return;
  for (const Node node : fan) heights[node] = float(std::max(2.2 * plan.cell, 0.002 * plan.mountain));
  for (const Node node : outlets) heights[node] = std::max(heights[node], -1.5F * heights[mouth]);
  for (const Node node : fan) seas[node] = false;

  // Arms go to outlets that lie apart, and the river keeps its name along the first.
  std::vector<Node> taken;
  std::map<Node, float> carried;
  for (const Node outlet : outlets) {
    const auto is_near = [&](Node other) {
      return glm::distance(grid.directions()[other], grid.directions()[outlet]) < 0.42 * reach;
    };
    if (std::ranges::any_of(taken, is_near)) continue;
    for (Node node = outlet; node != mouth; node = sources[node]) {
      carried[node] += flows[mouth] / 7;
      if (taken.empty()) drainage.receivers[sources[node]] = node;
    }
    taken.push_back(outlet);
  }
  for (const auto& [node, flow] : carried) {
    if (drainage.receivers[sources[node]] != node) {
      arms.push_back({sources[node], node, flow});
    } else if (!seas[node]) {
      flows[node] = std::max(flow, least_flow);
    }
  }
  // Any other river that met the sea here runs on to it.
  for (const Node node : std::span(fan).subspan(1)) {
    if (drainage.receivers[node] != no_node || flows[node] < least_flow) continue;
    for (Node at = node; !seas[at] && drainage.receivers[at] == no_node; at = drainage.receivers[at]) {
      const Node next = std::ranges::max(grid.neighbours(at), {},
                                         [&](Node other) { return sources.contains(other) ? distance(other) : 0; });
      if (distance(next) <= distance(at) || !sources.contains(next)) break;
      drainage.receivers[at] = next;
      flows[next] = std::max(flows[next], flows[at]);
    }
  }
}

}  // namespace terrella::geographic
