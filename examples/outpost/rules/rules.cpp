#include "rules/rules.hpp"

namespace outpost {
namespace {

entt::entity add_landmark(Simulation& simulation, const tl::Pose& pose, tl::Model model) {
  entt::registry& registry = simulation.registry();
  const entt::entity entity = registry.create();
  registry.emplace<Landmark>(entity);
  registry.emplace<tl::Pose>(entity, pose);
  registry.emplace<tl::Appearance>(entity, model);
  registry.emplace<tl::Replicated>(entity);
  return entity;
}

// The pod lies a little ahead of where the first player finds themselves.
void crash_pod(Simulation& simulation, tl::Pose pose) {
  simulation.update_shared<Mission>([place = pose.position](Mission& mission) { mission.pod = place; });
  simulation.set_time(pose.position, 7);
  pose.move_to(pose.position + pose.forward * 7.0 - pose.right() * 3.5);
  if (const auto ground = simulation.world().ground_at(pose.position)) pose.move_to(ground->position);
  const entt::entity pod = add_landmark(simulation, pose, parts_of(simulation).pod);
  simulation.registry().emplace<tl::PoseRotation>(pod, tl::PoseRotation::of(0.25, 0.3));
  simulation.registry().emplace<tl::EntityShape>(pod, tl::Shape::cylinder, Vec3(0, 0, 1.2), Vec3(1.2, 1.2, 1.6));
  simulation.registry().emplace<tl::FloatingLabel>(pod, "Escape pod", 3.6);
}

void welcome(Simulation& simulation, entt::entity player) {
  entt::registry& registry = simulation.registry();
  registry.emplace<Bag>(player);
  registry.emplace<Health>(player);
  registry.emplace<Goal>(player);
  if (!simulation.shared<Mission>().pod) crash_pod(simulation, registry.get<tl::Pose>(player));
}

void charge_beacon(Simulation& simulation) {
  const Mission& mission = simulation.shared<Mission>();
  if (!mission.beacon || mission.rescued_at > 0 || !every(simulation, 1)) return;
  const auto is_near = [&](entt::entity player) {
    return glm::distance(place_of(simulation, player), *mission.beacon) < beacon_range;
  };
  // In a fleet, all who are near the beacon are on one server.
  if (std::ranges::none_of(simulation.registry().view<tl::Player>(), is_near)) return;
  simulation.update_shared<Mission>([age = simulation.age()](Mission& now) {
    now.charge = std::min(now.charge + 1.0F / float(now.scaled(150)), 1.0F);
    if (now.charge >= 1) now.rescued_at = age;
  });
  if (mission.rescued_at == 0) return;
  simulation.announce("A ship has heard the beacon!");
  simulation.play_sound("fanfare", *mission.beacon, 4);
  const entt::entity ship = add_landmark(simulation, tl::Pose::at(*mission.beacon), parts_of(simulation).ship);
  simulation.registry().emplace<tl::LoopingSound>(ship, "hum", 4.0F, 0.5F);
}

// It slows as it comes down, and then hangs over the beacon.
void land_ship(Simulation& simulation) {
  constexpr std::uint64_t descent = 8 * tl::ticks_per_second;
  const Mission& mission = simulation.shared<Mission>();
  const std::uint64_t ticks = simulation.age() - mission.rescued_at;
  if (!mission.beacon || mission.rescued_at == 0 || ticks > descent) return;
  const double left = 1 - double(ticks) / descent;
  for (auto [entity, pose, look] : simulation.registry().view<tl::Pose, tl::Appearance>().each()) {
    if (look.model == parts_of(simulation).ship) pose.move_to(*mission.beacon + pose.up() * (12 + 150 * left * left));
  }
  for (const entt::entity player : simulation.registry().view<tl::Player>()) {
    if (ticks == descent) simulation.open_screen(player, "ending");
  }
}

void add_commands(tl::Game& game) {
  game.add_command({.name = "pod",
                    .arguments = "",
                    .summary = "Go back to the pod, if you are stuck. You leave what you have mined behind",
                    .run =
                        [](Simulation& simulation, entt::entity by, const auto&) {
                          if (by == entt::null) throw tl::UsageError("only a player can do that");
                          simulation.registry().get<Health>(by).points = 0;
                          return "";
                        },
                    .is_for_everyone = true});
  game.add_command({"give", "ITEM [COUNT]", "Cheat: put things in everyone's bag",
                    [](Simulation& simulation, entt::entity, const std::vector<std::string>& words) -> std::string {
                      const int count =
                          words.size() > 1 ? std::clamp(int(std::strtol(words[1].c_str(), nullptr, 10)), 0, 999) : 1;
                      for (std::size_t kind = 0; kind < item_kinds; ++kind) {
                        const std::string& name = info_of(Item(kind)).name;
                        if (!name.starts_with(words[0])) continue;
                        for (auto [entity, player, bag] : simulation.registry().view<tl::Player, Bag>().each())
                          bag.add(Item(kind), count);
                        return "gave " + std::to_string(count) + " " + name;
                      }
                      throw tl::UsageError("there is no item '" + words[0] + "'");
                    }});
}

}  // namespace

Parts add_rules(tl::Game& game, const std::shared_ptr<const bool>& is_short) {
  Parts parts;
  parts.craft = game.add_action("craft", "Bag and crafting", "C");
  parts.pack_up = game.add_action("pack_up", "Pack up what you have set up", "X");
  add_land(game, parts);
  add_models(game, parts);
  game.set_day_length(7 * 60);
  game.save<Health>("health");
  game.replicate<Health>("health");
  game.save<Landmark>("landmark");

  game.allow_fleet();
  game.on_world_start([is_short](Simulation& simulation) {
    simulation.update_shared<Mission>([chosen = *is_short](Mission& mission) { mission.is_short = chosen; });
  });
  game.on_start([parts](Simulation& simulation) { simulation.registry().ctx().emplace<Parts>(parts); });
  game.on_join(welcome);
  add_items(game);
  add_mining(game, parts);
  add_devices(game);
  add_rovers(game);
  add_hazards(game);
  add_creatures(game);
  game.add_system("beacon", charge_beacon);
  game.add_system("ship", land_ship);
  add_goals(game);
  add_commands(game);
  return parts;
}

}  // namespace outpost
