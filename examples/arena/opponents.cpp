// Computer opponents.

#include <algorithm>

#include "arena.hpp"

namespace arena {
namespace {

// The lower of the two angles at which a grenade lands so far away and so much higher, or else the longest throw's.
double throw_angle(double across, double up, double gravity) {
  const double speed_squared = throw_speed * throw_speed;
  const double spare = speed_squared * speed_squared - gravity * (gravity * across * across + 2 * up * speed_squared);
  return spare < 0 ? radians(45) : std::atan2(speed_squared - std::sqrt(spare), gravity * across);
}

std::optional<Vec3> nearest_enemy(entt::registry& registry, entt::entity self, const Vec3& from) {
  std::optional<Vec3> nearest;
  for (const auto [player, fighter, pose] : registry.view<Fighter, Pose>().each()) {
    if (player == self || !fighter.is_alive()) continue;
    if (!nearest || glm::distance(pose.position, from) < glm::distance(*nearest, from)) nearest = pose.position;
  }
  return nearest;
}

void make_up_numbers(Simulation& simulation, int least_players) {
  constexpr std::array names = {"Basalt", "Flint", "Gneiss", "Jasper", "Marl", "Onyx", "Pumice", "Quartz"};
  entt::registry& registry = simulation.registry();
  const auto players = int(registry.view<Player>().size());
  const auto opponents = registry.view<Brain>();
  if (players < least_players) {
    const entt::entity added = simulation.add_player(std::string(names[opponents.size() % names.size()]) + " (bot)");
    registry.emplace<Brain>(added, unsigned(simulation.ticks()) + 1);
  } else if (players > least_players && !opponents.empty()) {
    simulation.remove_player(opponents.front());
  }
}

}  // namespace

Input Brain::think(Simulation& simulation, entt::entity self, Action throw_grenade) {
  entt::registry& registry = simulation.registry();
  const auto [pose, walker, fighter] = registry.try_get<Pose, Walker, Fighter>(self);
  const Round* round = round_in(registry);
  if (walker == nullptr || fighter == nullptr || !fighter->is_alive() || round == nullptr || !round->winner.empty())
    return {};
  if (--ticks_to_rethink_ <= 0) {
    ticks_to_rethink_ = int(between(30, 90));
    strafe_ = between(-1, 1);
    aim_error_ = {between(-3, 3), between(-3, 3), between(-3, 3)};
    is_eager_ = between(0, 1) < 0.6;
  }
  if (std::exchange(known_health_, fighter->health) > fighter->health && between(0, 1) < 0.5) ticks_in_cover_ = 40;

  const std::optional<Vec3> enemy = nearest_enemy(registry, self, pose->position);
  const Vec3 offset = enemy.value_or(battlefield() * glm::length(pose->position)) + aim_error_ - walker->eye(*pose);
  const double across = glm::length(flatten(offset, pose->up()));
  const double turn = std::atan2(glm::dot(offset, pose->right()), glm::dot(offset, pose->forward));
  double pitch = throw_angle(across, glm::dot(offset, pose->up()), simulation.gravity());
  Input input = {.forward = across > 18  ? 1.0
                            : across < 9 ? -1.0
                                         : 0.0,
                 .right = strafe_,
                 .jump = walker->swimming,
                 .turn = std::clamp(turn, -0.07, 0.07)};

  ticks_stuck_ = input.forward > 0 && glm::length(walker->velocity) < 1.5 ? ticks_stuck_ + 1 : 0;
  if (--ticks_in_cover_ > 0) {
    pitch = radians(-22);
    input = {.use = ticks_in_cover_ < 20, .turn = input.turn};
  } else if (ticks_stuck_ > 20) {
    pitch = radians(15);
    input.jump = true;
    input.dig = ticks_stuck_ > 60;
  } else if (enemy && is_eager_ && std::abs(turn) < 0.15 && std::abs(pitch - walker->pitch) < 0.1) {
    input.hold(throw_grenade, !simulation.world().cast_ray(walker->eye(*pose), pose->gaze(walker->pitch), 4));
  }
  input.tilt = std::clamp(pitch - walker->pitch, -0.06, 0.06);
  return input;
}

void add_opponents(Game& game, Action throw_grenade, int least_players) {
  const auto play = [=](Simulation& simulation) {
    make_up_numbers(simulation, least_players);
    for (const auto [entity, brain, input, toolbox] : simulation.registry().view<Brain, Input, Toolbox>().each()) {
      toolbox.material = Material::brick;
      toolbox.radius = 1.8;
      input = brain.think(simulation, entity, throw_grenade);
    }
  };
  game.add_system("opponents", play, {.before = "movement"});
}

}  // namespace arena
