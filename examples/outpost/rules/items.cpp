#include "rules/items.hpp"

namespace outpost {
namespace {

void craft(Simulation& simulation, entt::entity player, const Craft& order) {
  const Mission& mission = simulation.shared<Mission>();
  auto [bag, pose] = simulation.registry().get<Bag, tl::Pose>(player);
  if (std::size_t(order.item) >= item_kinds || !can_craft(mission, bag, order.item)) return;
  for (const auto& [item, count] : mission.cost_of(order.item)) bag.add(item, -count);
  bag.add(order.item, 1);
  simulation.play_sound("craft", pose.position);
}

void stow(Simulation& simulation, entt::entity player, const Stow& order) {
  entt::registry& registry = simulation.registry();
  if (!registry.valid(order.chest) || !registry.all_of<Bag, tl::CellAnchor>(order.chest)) return;
  if (glm::distance(registry.get<tl::Pose>(player).position, registry.get<tl::Pose>(order.chest).position) > 10) return;
  auto& own = registry.get<Bag>(player);
  auto& chest = registry.get<Bag>(order.chest);
  const int count = std::clamp(order.count, -chest.count(order.item), own.count(order.item));
  own.add(order.item, -count);
  chest.add(order.item, count);
}

}  // namespace

const ItemInfo& info_of(Item item) {
  using enum Item;
  static const std::array<ItemInfo, item_kinds> table = {{
      {"wood", "Builds planks"},
      {"stone", "Builds bricks"},
      {"copper", "Needs a flint pick"},
      {"iron", "Needs a copper pick"},
      {"crystal", "Grows in ruins, and needs a drill"},
      {"shell", "Crawlers leave it"},
      {"flint pick", "Mines stone and copper", {{wood, 6}}},
      {"copper pick", "Mines iron", {{wood, 4}, {stone, 10}, {copper, 14}}},
      {"drill", "Mines crystal, and all else quickly", {{copper, 10}, {iron, 20}, {shell, 4}}},
      {"blaster", "Hits crawlers from afar", {{copper, 8}, {iron, 6}}},
      {"door", "Crawlers cannot open it", {{wood, 8}}},
      {"chest", "Keeps things safe if you faint", {{wood, 10}}},
      {"turret", "Shoots crawlers within 18 m", {{stone, 12}, {copper, 6}, {iron, 8}}},
      {"beacon", "Calls for rescue", {{stone, 30}, {copper, 24}, {iron, 30}, {crystal, 36}, {shell, 10}}},
      {"rover", "Three times as fast as walking, and floats", {{wood, 12}, {copper, 12}, {iron, 10}}},
  }};
  return table.at(std::size_t(item));
}

Items Mission::cost_of(Item item) const {
  Items cost = info_of(item).recipe;
  for (auto& [part, count] : cost) count = scaled(count);
  return cost;
}

int tool_level(const Bag& bag) {
  if (bag.count(Item::drill) > 0) return 3;
  return bag.count(Item::copper_pick) > 0 ? 2 : std::min(bag.count(Item::flint_pick), 1);
}

bool can_craft(const Mission& mission, const Bag& bag, Item item) {
  const Items cost = mission.cost_of(item);
  return !cost.empty() && std::ranges::all_of(cost, [&](auto part) { return bag.count(part.first) >= part.second; });
}

void add_items(tl::Game& game) {
  game.save<Bag>("bag");
  game.replicate<Bag>("bag");
  game.share<Mission>("mission");
  game.on_request<Craft>("craft", craft);
  game.on_request<Stow>("stow", stow);
}

}  // namespace outpost
