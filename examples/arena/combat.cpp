// Grenades, damage and respawning.

#include "arena.hpp"

namespace arena {
namespace {

constexpr int reload_ticks = 36;
constexpr int fuse_ticks = 150;
constexpr int respawn_ticks = 3 * ticks_per_second;
constexpr double crater_radius = 2.4;
constexpr double direct_hit_damage = 70;

struct Grenade {
  entt::entity thrower;
  int age = 0;
};

// In ticks.
struct Timers {
  int reload = 0;
  int respawn = 0;
};

Vec3 chest_of(const Pose& pose) { return pose.position + pose.up() * 1.1; }

void throw_grenades(Simulation& simulation, Action action, Model model) {
  entt::registry& registry = simulation.registry();
  for (const auto [player, fighter, timers, input, walker] : registry.view<Fighter, Timers, Input, Walker>().each()) {
    timers.reload = std::max(timers.reload - 1, 0);
    if (timers.reload > 0 || !input.holds(action) || !fighter.is_alive() || !round_in(registry)->winner.empty())
      continue;
    timers.reload = reload_ticks;
    const Pose pose = registry.get<Pose>(player);
    const entt::entity grenade = registry.create();
    registry.emplace<Grenade>(grenade, player);
    registry.emplace<Pose>(grenade, walker.eye(pose) - pose.up() * 0.25, pose.forward);
    registry.emplace<Body>(grenade, pose.gaze(walker.pitch) * throw_speed);
    registry.emplace<Appearance>(grenade, model);
    registry.emplace<Replicated>(grenade);
  }
}

void kill(Simulation& simulation, entt::entity victim, entt::entity killer) {
  entt::registry& registry = simulation.registry();
  registry.get<Timers>(victim).respawn = respawn_ticks;
  registry.get<Appearance>(victim).model = Model::invisible;
  auto& may = registry.get<Abilities>(victim);
  may.move = may.edit = false;
  if (!registry.valid(killer)) return;
  auto& score = registry.get<Fighter>(killer).score;
  score = std::max(score + (killer == victim ? -1 : 1), 0);
  const std::string& name = registry.get<Player>(killer).name;
  simulation.announce(killer == victim ? name + " stood too close"
                                       : name + " got " + registry.get<Player>(victim).name);
}

void explode(Simulation& simulation, const Vec3& centre, entt::entity thrower) {
  entt::registry& registry = simulation.registry();
  for (const auto [player, fighter, pose] : registry.view<Fighter, Pose>().each()) {
    const Vec3 origin = centre + up_at(centre) * 0.3;
    const double distance = std::max(glm::distance(origin, chest_of(pose)), 1e-3);
    if (!fighter.is_alive() || distance > blast_radius || !round_in(registry)->winner.empty()) continue;
    // Cover takes the blast before the blast takes the cover.
    const bool is_covered =
        distance > 1 && simulation.world().cast_ray(origin, chest_of(pose) - origin, distance).has_value();
    const double share =
        std::min(1.25 * (1 - distance / blast_radius), 1.0) * (is_covered ? 0.2 : 1) * (player == thrower ? 0.5 : 1);
    fighter.health = std::max(fighter.health - int(direct_hit_damage * share), 0);
    if (!fighter.is_alive()) kill(simulation, player, thrower);
  }
  simulation.world().apply({Tool::dig, Shape::sphere, centre + up_at(centre) * 0.8, crater_radius});
  simulation.broadcast(Blast{centre});
}

void burn_fuses(Simulation& simulation) {
  entt::registry& registry = simulation.registry();
  for (const auto [entity, grenade, pose, body] : registry.view<Grenade, Pose, Body>().each()) {
    ++grenade.age;
    bool goes_off = grenade.age >= fuse_ticks || (body.touching && grenade.age > 12);
    for (const auto [player, fighter, target] : registry.view<Fighter, Pose>().each()) {
      goes_off = goes_off || (player != grenade.thrower && fighter.is_alive() &&
                              glm::distance(pose.position, chest_of(target)) < 0.9);
    }
    if (!goes_off) continue;
    explode(simulation, pose.position, grenade.thrower);
    registry.destroy(entity);
  }
}

void revive(Simulation& simulation) {
  for (const auto [player, fighter, timers] : simulation.registry().view<Fighter, Timers>().each()) {
    if (fighter.is_alive()) continue;
    fighter.respawn_seconds = --timers.respawn / ticks_per_second + 1;
    if (timers.respawn <= 0) respawn(simulation, player);
  }
}

}  // namespace

void respawn(Simulation& simulation, entt::entity player) {
  entt::registry& registry = simulation.registry();
  auto& random = registry.ctx().emplace<std::minstd_rand>();
  const LocalFrame frame = LocalFrame::at(battlefield());
  const Vec3 outward = frame.bearing(std::uniform_real_distribution(0.0, 360.0)(random));
  const Vec3 place =
      frame.up * simulation.world().planet().radius + outward * std::uniform_real_distribution(10.0, 26.0)(random);
  const Vec3 ground = simulation.world().ground_at(place).value_or(Hit{.position = place}).position;
  simulation.teleport(player, {ground + frame.up * 0.1, -outward});

  registry.get_or_emplace<Fighter>(player).health = full_health;
  registry.emplace_or_replace<Timers>(player, reload_ticks);
  registry.emplace_or_replace<Appearance>(player);
  registry.replace<Abilities>(
      player, Abilities{.fly = false, .switch_mode = false, .undo = false, .change_time = false, .max_brush = 1.8});
}

Parts add_combat(Game& game) {
  const Action action = game.add_action("throw", "Throw a grenade", "Mouse Left");
  const Model grenade = game.add_model(ModelMesh()
                                           .add_ellipsoid({0, 0, 0}, {0.13, 0.13, 0.16}, {{40, 48, 40}})
                                           .add_ellipsoid({0, 0, 0}, {0.15, 0.15, 0.05}, {{255, 70, 40}, 3}));
  game.replicate<Fighter>("fighter");
  game.on_event<Blast>("blast", [](Simulation& simulation, const Blast& blast) {
    auto& blasts = simulation.registry().ctx().emplace<std::vector<Blast>>();
    std::erase_if(blasts, [&](const Blast& old) { return simulation.ticks() > old.tick + ticks_per_second; });
    blasts.push_back({blast.centre, simulation.ticks()});
  });
  game.on_join([](Simulation& simulation, entt::entity player) {
    simulation.set_dwelling(player, false);
    respawn(simulation, player);
  });
  game.add_system("throwing", [=](Simulation& simulation) { throw_grenades(simulation, action, grenade); },
                  {.after = "movement"});
  game.add_system("fuses", burn_fuses, {.after = "bodies"});
  game.add_system("reviving", revive);
  return {action,
          game.add_model(ModelMesh()
                             .add_ellipsoid({0, 0, 0.3}, {1, 1, 0.9}, {{255, 150, 40}, 2})
                             .add_ellipsoid({0.5, 0.2, 0.7}, {0.7, 0.7, 0.7}, {{255, 220, 110}, 3})
                             .add_ellipsoid({-0.5, -0.4, 0.6}, {0.7, 0.7, 0.7}, {{255, 90, 30}, 1.5F})),
          game.add_model(ModelMesh().add_box({0, 0, 0}, {0.14, 0.14, 0.14}, {{255, 170, 60}, 3}))};
}

}  // namespace arena
