#pragma once

#include <terrella/dweller/cells.hpp>

#include "rules/rules.hpp"

namespace outpost {

/// Plays Outpost as a person would: it does what the goal says, with the keys and the requests that a person has.
class Castaway {
 public:
  /// Call before each tick, on a client or where the game is decided.
  void act(Simulation& simulation, entt::entity player) {
    entt::registry& registry = simulation.registry();
    if (!registry.all_of<Goal, Bag, tl::Input, tl::Walker>(player)) return;
    ++ticks_;
    const Goal goal = registry.get<Goal>(player);
    pose_ = registry.get<tl::Pose>(player);
    walker_ = registry.get<tl::Walker>(player);
    input_ = {};
    registry.get<tl::Toolbox>(player).material =
        goal.deed == Goal::Deed::build ? tl::Material::brick : tl::Material::air;
    const double range = registry.get<Bag>(player).count(Item::blaster) > 0 ? 20 : 3.4;
    if (const entt::entity crawler = crawler_in_sight(simulation, player, walker_.eye(pose_), range);
        crawler != entt::null) {
      look_at(place_of(simulation, crawler) + pose_.up() * 0.5);
      input_.dig = true;
    } else {
      work(simulation, player, goal);
    }
    registry.get<tl::Input>(player) = input_;
  }

 private:
  void look_at(const Vec3& place) {
    const Vec3 way = tl::up_at(place - walker_.eye(pose_));
    input_.turn = std::atan2(glm::dot(way, pose_.right()), glm::dot(way, pose_.forward));
    input_.tilt = std::asin(std::clamp(glm::dot(way, pose_.up()), -1.0, 1.0)) - walker_.pitch;
  }

  void work(Simulation& simulation, entt::entity player, const Goal& goal) {
    using enum Goal::Deed;
    if (goal.deed == craft && ticks_ % 60 == 0)
      simulation.local_player() == player ? simulation.request(Craft{goal.item})
                                          : simulation.request_from(player, Craft{goal.item});
    if (goal.deed == build || goal.deed == place) {
      input_.slot = std::uint8_t(std::ranges::find(hotbar, goal.item) - hotbar.begin());
      input_.turn = ticks_ % 40 == 0 ? 0.5 : 0;
      input_.tilt = -0.5 - walker_.pitch;
      input_.use = ticks_ % 40 == 10;
      input_.forward = ticks_ % 600 > 540 ? -1 : 0;
      input_.jump = input_.forward != 0;
    }
    if (!goal.place) return;
    const bool is_there = glm::distance(*goal.place, goal.deed == mine ? walker_.eye(pose_) : pose_.position) <
                          (goal.deed == fetch ? 1.5 : 4.5);
    if (!is_there) return walk_to(simulation.world(), *goal.place);
    if (goal.deed == mine) look_at(*goal.place);
    input_.dig = goal.deed == mine;
    // Something that it cannot dig may be in the way.
    if (goal.deed != mine || ticks_ % 600 < 560) return;
    input_.right = ticks_ % 1200 < 600 ? 1 : -0.5;
    input_.forward = 0.5;
    input_.jump = true;
  }

  void walk_to(tl::World& world, const Vec3& place) {
    if (ticks_ % 120 == 0) {
      is_stuck_ = glm::distance(std::exchange(was_at_, pose_.position), pose_.position) < 1;
      steps_.clear();
    }
    if (steps_.empty() && ticks_ % 20 == 0 && !is_stuck_) {
      steps_ = tl::find_walking_path(world, pose_.position, place, 3, {.drop = 4, .cells = 1500}).steps;
      std::ranges::reverse(steps_);
    }
    while (!steps_.empty() && glm::length(tl::flatten(steps_.back() - pose_.position, pose_.up())) < 0.8)
      steps_.pop_back();
    const Vec3 next = steps_.empty() ? place : steps_.back();
    look_at(next);
    input_.forward = 1;
    input_.sprint = true;
    input_.jump = walker_.swimming || is_stuck_ || glm::dot(next - pose_.position, pose_.up()) > 0.7;
    if (!is_stuck_) return;
    // It tries each side, and cuts steps.
    input_.right = int(ticks_ / 120 % 3) - 1;
    input_.tilt = (int(ticks_ / 360 % 3) - 1) * 0.6 - walker_.pitch;
    input_.dig = true;
  }

  std::uint64_t ticks_ = 0;
  tl::Pose pose_;
  tl::Walker walker_;
  tl::Input input_;
  std::vector<Vec3> steps_;  ///< The next is last.
  Vec3 was_at_{};
  bool is_stuck_ = false;
};

inline tl::Game make_game(tl::TerrainType terrain, bool is_short) {
  tl::Game game("outpost");
  add_rules(game, std::make_shared<bool>(is_short));
  game.planet.terrain = terrain;
  return game;
}

/// scripts/long-checks sets this, to play the whole game and to kill it 200 times.
inline bool is_long_check() { return std::getenv("TERRELLA_LONG") != nullptr; }

}  // namespace outpost
