// Turns a watershed's nodes into reaches.

#include "generate/geographic/globe/waterways.hpp"

namespace terrella::geographic {

class Waterways::Builder {
 public:
  Builder(Waterways& ways, const Watershed& shed)
      : ways_(ways),
        plan_(ways.plan_),
        grid_(ways.grid_),
        shed_(shed),
        receivers_(shed.drainage.receivers),
        stems_(grid_.size(), no_node),
        inflows_(grid_.size()),
        own_(grid_.size(), no_reach) {
    find_stems();
    place_nodes();
  }

  void build() {
    std::vector<Watershed::Arm> arms = shed_.arms;
    // A river runs on a little into the sea, in case the coast lies beyond the node where it ends.
    for (Node node = 0; node < grid_.size(); ++node) {
      if (!shed_.seas[node] || inflows_[node] == 0) continue;
      const Vec3 ahead = places_[node] - places_[stems_[node]];
      const Node next = std::ranges::max(grid_.neighbours(node), {}, [&](Node other) {
        return glm::dot(up_at(places_[other] - places_[node]), up_at(ahead)) + (shed_.seas[other] ? 3 : 0);
      });
      if (shed_.seas[next]) arms.push_back({node, next, shed_.flows[stems_[node]]});
    }
    std::ranges::sort(arms, {}, [](const Watershed::Arm& arm) { return std::tuple(arm.from, arm.to, arm.flow); });

    auto arm = arms.begin();
    for (Node node = 0; node < grid_.size(); ++node) {
      ways_.first_.push_back(std::uint32_t(ways_.reaches_.size()));
      if (shed_.has_river(node)) add_river(node);
      if (shed_.lakes[node] || (inflows_[node] > 0 && receivers_[node] == no_node && !shed_.seas[node])) add_lake(node);
      for (; arm != arms.end() && arm->from == node; ++arm) {
        const float half_width = half_width_for(arm->flow);
        add(node, arm->to, {half_width, half_width}).levels = {};
      }
    }
    ways_.first_.push_back(std::uint32_t(ways_.reaches_.size()));
    link_rivers();
  }

 private:
  void find_stems() {
    std::vector<float> areas(grid_.size());
    for (const Node node : shed_.drainage.order)
      areas[node] = float(grid_.area(node) * plan_.radius * plan_.radius / 1e6);
    basins_ = shed_.drainage.gather(std::move(areas));
    // A delta's nodes are not among those that drain, so each takes its basin from the river that comes to it.
    for (auto first = shed_.drainage.order.rbegin(); first != shed_.drainage.order.rend(); ++first) {
      if (!shed_.has_river(*first)) continue;
      for (Node node = receivers_[*first]; node != no_node && basins_[node] < basins_[*first]; node = receivers_[node])
        basins_[node] = basins_[*first];
    }
    for (Node node = 0; node < grid_.size(); ++node) {
      if (!shed_.has_river(node)) continue;
      Node& stem = stems_[receivers_[node]];
      if (stem == no_node || basins_[node] > basins_[stem]) stem = node;
      ++inflows_[receivers_[node]];
    }
  }

  // Nodes are moved off the grid, and then a river's are drawn towards its line.
  void place_nodes() {
    std::vector<Vec3> scattered = grid_.directions();
    for (Node node = 0; node < grid_.size(); ++node) {
      const Vec3 offset = flatten(plan_.dice[20][node].offset(0), scattered[node]);
      scattered[node] = scattered[node] * plan_.radius + offset * (0.2 * plan_.spacing);
    }
    places_ = scattered;
    for (Node node = 0; node < grid_.size(); ++node) {
      if (shed_.has_river(node) && stems_[node] != no_node && !shed_.lakes[node])
        places_[node] = blend(scattered[node], (scattered[stems_[node]] + scattered[receivers_[node]]) / 2.0, 0.3);
      places_[node] = up_at(places_[node]) * plan_.radius;
    }
  }

  // Width goes with the root of the flow.
  float half_width_for(float flow) const {
    const double widening = std::max(plan_.spacing / 1300, 0.21 * plan_.cell);
    const double grown = std::max(std::sqrt(double(flow)) - std::sqrt(double(shed_.least_flow)), 0.0);
    return float(std::min(1.9 * plan_.cell + widening * grown, 0.17 * plan_.spacing));
  }

  Reach& add(Node from, Node to, const std::array<float, 2>& half_widths) {
    Reach& reach = ways_.reaches_.emplace_back();
    ways_.links_.emplace_back();
    reach.start = places_[from];
    reach.length = glm::distance(places_[from], places_[to]);
    reach.ahead = (places_[to] - places_[from]) / reach.length;
    reach.left = up_at(glm::cross(reach.start, reach.ahead));
    reach.dice = plan_.dice[21][from][to];
    reach.half_widths = half_widths;
    reach.levels = {shed_.levels[from], shed_.levels[to]};
    const double shortest = std::max(2.5 * (half_widths[0] + half_widths[1]), 11 * plan_.cell);
    while (reach.length / (2 << reach.halvings) >= shortest) ++reach.halvings;
    return reach;
  }

  float turn_at(Node node, const Reach& reach) const {
    if (stems_[node] == no_node || !shed_.has_river(node)) return 0;
    const Vec3 along = places_[receivers_[node]] - places_[stems_[node]];
    return float(std::clamp(glm::dot(along, reach.left) / std::max(glm::dot(along, reach.ahead), 1e-9), -0.55, 0.55));
  }

  void add_river(Node node) {
    const Node next = receivers_[node];
    const bool is_stem = stems_[next] == node;
    own_[node] = std::uint32_t(ways_.reaches_.size());
    // It widens on the way to where it is joined, if it is the greater.
    const float flow = shed_.flows[node];
    const float below = is_stem && shed_.has_river(next) ? shed_.flows[next] : flow;
    Reach& reach = add(node, next, {half_width_for(inflows_[node] > 0 ? flow : 0), half_width_for(below)});
    reach.turns = {turn_at(node, reach), is_stem ? turn_at(next, reach) : 0};

    // Waters that meet are level with each other while they touch.
    const auto flat_at = [&](Node end) {
      const double touching = 4 * half_width_for(shed_.flows[end]) + 7 * plan_.cell;
      const bool leaves_lake = end == node && stems_[node] != no_node && shed_.lakes[stems_[node]];
      return float(leaves_lake ? 0.45 : std::min(inflows_[end] > 1 ? touching / reach.length : 0.02, 0.42));
    };
    reach.flats = {flat_at(node), flat_at(next)};
    const double drop = reach.levels[0] - reach.levels[1];
    const double slope = drop / (reach.length * (1 - reach.flats[0] - reach.flats[1]));
    if (drop > 3 * plan_.cell && reach.dice(0) < ramp(0.0, 0.3, slope) + (drop > 40 ? 0.6 : 0)) {
      reach.fall = float(std::min(0.85 * drop, reach.dice.between(1, 15, 60)));
      reach.fall_at = blend(reach.flats[0], 1 - reach.flats[1], float(reach.dice.between(-1, 0.3, 0.7)));
    }
  }

  // Each of a lake's nodes is joined to those beside it. It is widest where they are all around it.
  void add_lake(Node node) {
    const auto half_width = [this](Node at) {
      const std::span around = grid_.neighbours(at);
      const auto wet = std::ranges::count_if(around, [this](Node next) { return shed_.lakes[next]; });
      return float(plan_.spacing * (0.4 + 0.24 * double(wet) / double(around.size())));
    };
    const auto join = [&](Node to, double share) {
      Reach& reach = add(node, to, {half_width(node), half_width(to)});
      reach.length *= share;
      reach.levels[1] = reach.levels[0];
      reach.halvings = 0;
      reach.is_lake = true;
    };
    const std::size_t before = ways_.reaches_.size();
    for (const Node next : grid_.neighbours(node)) {
      if (shed_.lakes[next] && next > node && shed_.levels[next] == shed_.levels[node]) join(next, 1);
    }
    if (ways_.reaches_.size() == before) join(grid_.neighbours(node).front(), 0.05);
  }

  void link_rivers() {
    for (Node node = 0; node < grid_.size(); ++node) {
      if (own_[node] == no_reach) continue;
      const std::uint32_t downstream = own_[receivers_[node]];
      ways_.links_[own_[node]] = {stems_[node] == no_node ? no_reach : own_[stems_[node]], downstream, basins_[node],
                                  downstream == no_reach};
    }
  }

  Waterways& ways_;
  const Plan& plan_;
  const NodeGrid& grid_;
  const Watershed& shed_;
  const std::vector<Node>& receivers_;
  // For each node.
  std::vector<Node> stems_;  ///< The greatest river that comes to it.
  std::vector<std::uint8_t> inflows_;
  std::vector<std::uint32_t> own_;  ///< The reach of its river.
  std::vector<float> basins_;
  std::vector<Vec3> places_;
};

Waterways::Waterways(const Plan& plan, const NodeGrid& grid, const Watershed& watershed)
    : plan_(plan),
      grid_(grid),
      valley_(std::min((plan.planet.heightmap && plan.spacing > 200 * plan.cell ? 0.15 : 0.55) * plan.spacing,
                       plan.style.terraces > 0 ? std::max(0.7 * plan.mountain, 9 * plan.cell) : HUGE_VAL)) {
  Builder(*this, watershed).build();
}

}  // namespace terrella::geographic
