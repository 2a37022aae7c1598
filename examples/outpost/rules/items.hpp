// What players carry, and what they make of it.
#pragma once

#include <map>
#include <span>
#include <terrella/game/game.hpp>

namespace outpost {

namespace tl = terrella;
using tl::Simulation;
using tl::Vec3;

// Saved by number, so new ones go last.
enum class Item : std::uint8_t {
  wood,
  stone,
  copper,
  iron,
  crystal,
  shell,
  flint_pick,
  copper_pick,
  drill,
  blaster,
  door,
  chest,
  turret,
  beacon,
  rover,
};
inline constexpr std::size_t item_kinds = 15;

using Items = std::map<Item, int>;

struct ItemInfo {
  std::string name;
  std::string purpose;
  Items recipe{};  // Empty for what must be found.
};
const ItemInfo& info_of(Item item);

inline bool is_device(Item item) { return item >= Item::door; }
inline bool is_tool(Item item) { return item >= Item::flint_pick && !is_device(item); }

// What the keys from 1 up choose. The first stands for the player's best pick.
inline constexpr std::array hotbar = {Item::flint_pick, Item::wood,   Item::stone,  Item::door,
                                      Item::chest,      Item::turret, Item::beacon, Item::rover};

// A player's, a chest's, or that of a pack on the ground.
struct Bag {
  Items items;

  int count(Item item) const { return items.contains(item) ? items.at(item) : 0; }
  void add(Item item, int more) {
    items[item] += more;
    if (items[item] == 0) items.erase(item);
  }
  void take_all(Bag& from) {
    for (const auto& [item, count] : std::exchange(from.items, {})) add(item, count);
  }
  void fields(auto& visit) { visit(items); }
};

// The whole world's, on however many servers.
struct Mission {
  bool is_short = false;
  std::optional<Vec3> pod;
  std::optional<Vec3> beacon;
  float charge = 0;  // Of the beacon, up to 1.
  std::uint64_t rescued_at = 0;
  Items placed;  // Devices that stand, and blocks.
  int kills = 0;

  // A short game takes a quarter of everything.
  int scaled(int amount) const { return is_short ? (amount + 3) / 4 : amount; }
  Items cost_of(Item item) const;
  void fields(auto& visit) { visit(is_short, pod, beacon, charge, rescued_at, placed, kills); }
};

struct Craft {
  Item item{};
  void fields(auto& visit) { visit(item); }
};

// Puts things in a chest, or takes them out if the count is negative.
struct Stow {
  entt::entity chest = entt::null;
  Item item{};
  int count = 0;
  void fields(auto& visit) { visit(chest, item, count); }
};

// From 0, for bare hands, to 3.
int tool_level(const Bag& bag);
bool can_craft(const Mission& mission, const Bag& bag, Item item);

void add_items(tl::Game& game);

}  // namespace outpost
