// The sea floods a mine that is dug too near it, and rock that is undercut comes down on whoever is beneath.

#include <terrella/sim/falling.hpp>
#include <terrella/sim/rigid_bodies.hpp>
#include <terrella/world/liquids.hpp>

#include "rules/rules.hpp"

namespace outpost {
namespace {

// Those whom a piece has struck already.
struct Struck {
  std::vector<entt::entity> players;
};

void crush(Simulation& simulation) {
  entt::registry& registry = simulation.registry();
  if (registry.view<tl::FallingPiece>().empty()) return;
  for (auto [player, who, pose, health] : registry.view<tl::Player, tl::Pose, Health>().each()) {
    const auto hit = simulation.cast_ray(pose.position + pose.up(), pose.up(), 1.2, player);
    if (!hit || hit->entity == entt::null || !registry.all_of<tl::FallingPiece>(hit->entity)) continue;
    const auto [body, motion] = registry.get<tl::RigidBody, tl::RigidMotion>(hit->entity);
    auto& struck = registry.get_or_emplace<Struck>(hit->entity).players;
    if (std::ranges::count(struck, player) != 0 || glm::length(motion.velocity) < 2) continue;
    struck.push_back(player);
    health.points -= int(std::min(std::cbrt(body.mass) / 2, 60.0));
    simulation.play_sound("clunk", pose.position, 2, 0.4F);
  }
}

// A castaway floats in the open, so only a flooded mine or a dive takes their breath.
void drown(Simulation& simulation) {
  if (!every(simulation, 0.75)) return;
  for (auto [player, who, pose, health] : simulation.registry().view<tl::Player, tl::Pose, Health>().each()) {
    if (tl::WorldLiquids(simulation.world()).at(pose.position).depth > tl::Walker::height) health.points -= 4;
  }
}

}  // namespace

void add_hazards(tl::Game& game) {
  game.set_nature({.flow = true, .falling = true});
  game.add_system("cave-ins", crush);
  game.add_system("floods", drown);
}

}  // namespace outpost
