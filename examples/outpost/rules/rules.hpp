// Outpost: crash on a small planet, mine, build, hold off the night, and raise a beacon.
#pragma once

#include "rules/items.hpp"

namespace outpost {

inline constexpr int full_health = 100;
inline constexpr double beacon_range = 60;

struct Health {
  int points = full_health;
  void fields(auto& visit) { visit(points); }
};

// All but a rover are on the entity of the cell that they stand on, so that digging the cell takes them up.
struct Device {
  Item item{};
  bool is_open = false;
  void fields(auto& visit) { visit(item, is_open); }
};

// Something that is only scenery, or a pack, but is saved.
struct Landmark {};

struct Crawler {
  bool is_brute = false;
  std::uint64_t died_at = 0;
  void fields(auto& visit) { visit(is_brute, died_at); }
};

// The tick from which it can strike again.
struct Cooldown {
  std::uint64_t until = 0;
};

// What a player should do next.
struct Goal {
  enum class Deed : std::uint8_t { mine, hunt, craft, build, place, fetch, defend, none };

  Deed deed = Deed::none;
  Item item{};
  Item purpose{};  // What the item is for.
  int have = 0;
  int need = 0;
  std::optional<Vec3> place{};
  // A pack to fetch, and the age at which to give up on it.
  entt::entity pack = entt::null;
  std::uint64_t until = 0;

  void fields(auto& visit) { visit(deed, item, purpose, have, need, place, pack, until); }
};

// A shot, for players to see.
struct Bolt {
  Vec3 from{};
  Vec3 to{};
  std::uint64_t seen_at = 0;
  void fields(auto& visit) { visit(from, to); }
};

// What the rules have added to a game. It is in the registry's context.
struct Parts {
  tl::Material crystal{};
  tl::Action craft{}, pack_up{};
  tl::Model crawler{}, pod{}, ship{}, pack{}, bolt{};
  std::map<Item, tl::Model> devices;

  // What digging it gives.
  std::optional<Item> item_from(tl::Material material) const;
};

// `is_short` is read when a new world starts.
Parts add_rules(tl::Game& game, const std::shared_ptr<const bool>& is_short);

inline const Parts& parts_of(Simulation& simulation) { return simulation.registry().ctx().get<Parts>(); }
inline Vec3 place_of(Simulation& simulation, entt::entity entity) {
  return simulation.registry().get<tl::Pose>(entity).position;
}
inline bool is_night(Simulation& simulation, const Vec3& place) { return std::abs(simulation.hour_at(place) - 12) > 7; }
// True once in so many seconds.
inline bool every(Simulation& simulation, double seconds) {
  return simulation.ticks() % std::uint64_t(seconds * tl::ticks_per_second) == 0;
}

// land.cpp
void add_land(tl::Game& game, Parts& parts);
// Where lodes of an item come to the surface, nearest first. Ruins are those of crystal.
std::vector<Vec3> lodes_near(tl::World& world, Item item, const Vec3& place, double range);

// mining.cpp
void add_mining(tl::Game& game, const Parts& parts);
// Puts things in an entity's bag or, if it has none, in a pack at a place. Returns which.
entt::entity give(Simulation& simulation, entt::entity to, const Vec3& place, Bag things);

// devices.cpp
void add_devices(tl::Game& game);
// What a player aims at, if a device could stand there.
std::optional<tl::AimHit> site_for_device(Simulation& simulation, entt::entity player);

// rover.cpp
void add_rovers(tl::Game& game);
entt::entity make_rover(Simulation& simulation, tl::Pose pose);

// hazards.cpp
void add_hazards(tl::Game& game);

// creatures.cpp
void add_creatures(tl::Game& game);
// The nearest living one that can be seen from a place, and that passes a test of the way to it.
entt::entity crawler_in_sight(Simulation& simulation, entt::entity watcher, const Vec3& eye, double range,
                              const std::function<bool(const Vec3&)>& is_wanted = {});
void shoot(Simulation& simulation, const Vec3& from, entt::entity crawler, int damage, entt::entity shooter);

// goals.cpp
void add_goals(tl::Game& game);

// models.cpp
void add_models(tl::Game& game, Parts& parts);

}  // namespace outpost
