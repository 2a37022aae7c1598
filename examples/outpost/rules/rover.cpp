// A rover is a rigid body on four sprung wheels. Whoever sits in it steers.

#include <terrella/sim/rigid_bodies.hpp>

#include "rules/rules.hpp"

namespace outpost {
namespace {

entt::entity driver_of(entt::registry& registry, entt::entity rover) {
  for (const auto [entity, seat] : registry.view<tl::AttachedTo>().each()) {
    if (seat.parent == rover) return entity;
  }
  return entt::null;
}

void get_in(Simulation& simulation, entt::entity player, const tl::AimHit& aim) {
  entt::registry& registry = simulation.registry();
  if (aim.entity == entt::null || !registry.all_of<tl::RigidWheels>(aim.entity)) return;
  // One that has rolled over is set on its wheels again.
  const tl::Pose pose = registry.get<tl::Pose>(aim.entity);
  if (glm::dot(simulation.axes_of(aim.entity).up, pose.up()) < 0.5)
    simulation.set_axes(aim.entity, tl::EntityAxes::of({pose.position + pose.up() * 1.5, pose.forward}));
  if (driver_of(registry, aim.entity) == entt::null)
    registry.emplace_or_replace<tl::AttachedTo>(player, aim.entity, Vec3(0, -0.3, 0.1), 0.0, true);
}

void get_out(Simulation& simulation) {
  for (const entt::entity player : simulation.registry().view<tl::Player>()) {
    const auto [seat, input] = simulation.registry().try_get<tl::AttachedTo, tl::Input>(player);
    if (seat == nullptr || !input->descend) continue;
    tl::Pose pose = simulation.registry().get<tl::Pose>(player);
    pose.move_to(simulation.axes_of(seat->parent).point({-2, 0, 0}));
    simulation.teleport(player, pose);
  }
}

}  // namespace

entt::entity make_rover(Simulation& simulation, tl::Pose pose) {
  entt::registry& registry = simulation.registry();
  const entt::entity rover = registry.create();
  pose.move_to(pose.position + pose.up() * 1.8);
  registry.emplace<tl::Pose>(rover, pose);
  registry.emplace<tl::RigidBody>(rover, std::vector<tl::RigidPart>{{.size = {0.9, 1.4, 0.25}, .centre = {0, 0, 0.25}}},
                                  600.0, 0.2);
  // It stands high enough to climb a block.
  auto& wheels = registry.emplace<tl::RigidWheels>(rover).wheels;
  for (const double side : {-1.15, 1.15}) {
    for (const double along : {-1.3, 1.3}) wheels.push_back({{side, along, 0.2}, 0.65, 0.9, along > 0 ? 0.6 : 0});
  }
  registry.emplace<tl::UsePrompt>(rover, "Drive");
  registry.emplace<tl::Replicated>(rover);
  return rover;
}

void add_rovers(tl::Game& game) {
  game.on_use(get_in);
  game.add_system("rovers", get_out);
  game.on_contact([](Simulation& simulation, const tl::RigidContact& contact) {
    const double jolt = contact.impulse / simulation.registry().get<tl::RigidBody>(contact.entity).mass;
    if (jolt > 1) simulation.play_sound("clunk", contact.point, float(std::min(jolt / 3, 3.0)), 0.5F);
  });
}

}  // namespace outpost
