// Every cell that is dug goes into a bag, and every one that is built comes out of one.

#include "rules/rules.hpp"

namespace outpost {
namespace {

// What an edit adds to a bag.
Bag gain_from(const Parts& parts, const tl::Tally& tally) {
  Bag gain;
  for (std::size_t material = 0; material < tally.added.size(); ++material) {
    const auto count = int(tally.removed[material] - tally.added[material]);
    if (const auto item = count != 0 ? parts.item_from(tl::Material(material)) : std::nullopt) gain.add(*item, count);
  }
  return gain;
}

void equip_players(Simulation& simulation) {
  constexpr std::array hardest = {0.9, 2.0, 3.0, 5.0};
  constexpr std::array speed = {1.0, 1.2, 1.7, 2.6};
  // A brush takes several cells of smooth terrain at a time.
  const bool is_smooth = simulation.world().planet().terrain == tl::TerrainType::smooth;
  const double brush = is_smooth ? 1.2 : 0;
  for (auto [player, may, bag] : simulation.registry().view<tl::Abilities, Bag>().each()) {
    const auto level = std::size_t(tool_level(bag));
    may = {.fly = false,
           .switch_mode = false,
           .undo = false,
           .change_time = false,
           .max_brush = brush,
           .min_brush = brush,
           .reach = 6,
           .tool_speed = speed[level] * (is_smooth ? 0.55 : 1),
           .max_hardness = hardest[level]};
  }
}

void set_hardness(tl::Game& game, const Parts& parts) {
  for (int number = 2; number <= int(tl::Material::gold); ++number) {
    const std::optional<Item> item = parts.item_from(tl::Material(number));
    game.set_hardness(tl::Material(number), !item ? 0.25 : item == Item::wood ? 0.7 : 1.0);
  }
  game.set_hardness(tl::Material::copper_ore, 1.5);
  game.set_hardness(tl::Material::iron_ore, 2.4);
  game.set_hardness(parts.crystal, 4);
}

}  // namespace

entt::entity give(Simulation& simulation, entt::entity to, const Vec3& place, Bag things) {
  entt::registry& registry = simulation.registry();
  if (things.items.empty()) return entt::null;
  if (to == entt::null || !registry.all_of<Bag>(to)) {
    to = registry.create();
    registry.emplace<Bag>(to);
    registry.emplace<tl::Pose>(to, tl::Pose::at(place + tl::up_at(place) * 0.6));
    registry.emplace<tl::Body>(to, tl::up_at(place) * 3.0, 0.25, 0.2);
    registry.emplace<tl::Appearance>(to, parts_of(simulation).pack);
    registry.emplace<tl::FloatingLabel>(to, "pack", 0.7, 60.0);
    registry.emplace<tl::Replicated>(to);
  }
  registry.get<Bag>(to).take_all(things);
  return to;
}

void add_mining(tl::Game& game, const Parts& parts) {
  set_hardness(game, parts);
  game.add_system("tools", equip_players, {.before = "movement"});
  game.on_join([](Simulation& simulation, entt::entity) { equip_players(simulation); });

  game.veto_effect([parts](Simulation& simulation, entt::entity author, const tl::Brush& brush,
                           const tl::Tally& tally) -> tl::Game::Veto {
    if (brush.tool == tl::Tool::dig) return std::nullopt;
    if (brush.tool != tl::Tool::build ||
        (brush.material != tl::Material::planks && brush.material != tl::Material::brick))
      return "Build with wood or stone";
    const auto* bag = simulation.registry().try_get<Bag>(author);
    for (const auto& [item, count] : gain_from(parts, tally).items) {
      if (bag == nullptr || bag->count(item) + count < 0) return "Not enough " + info_of(item).name;
    }
    return std::nullopt;
  });
  game.on_edit([parts](Simulation& simulation, entt::entity author, const tl::Brush& brush, const tl::Tally& tally) {
    give(simulation, author, brush.centre, gain_from(parts, tally));
    const auto built = tally.added[std::size_t(tl::Material::planks)] + tally.added[std::size_t(tl::Material::brick)];
    if (built > 0)
      simulation.update_shared<Mission>([built](Mission& mission) { mission.placed[Item::stone] += int(built); });
  });

  game.add_system("packs", [](Simulation& simulation) {
    entt::registry& registry = simulation.registry();
    // Destroying a pack may move any other entity's components, so no reference to one is kept.
    for (const entt::entity player : registry.view<tl::Player>()) {
      const Vec3 place = place_of(simulation, player);
      for (const entt::entity pack : simulation.entities_within(place + tl::up_at(place), 2.5)) {
        if (!registry.all_of<Bag, tl::Body>(pack)) continue;
        registry.get<Bag>(player).take_all(registry.get<Bag>(pack));
        simulation.play_sound("pick-up", place);
        registry.destroy(pack);
      }
    }
  });
}

}  // namespace outpost
