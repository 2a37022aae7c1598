#include "sim/systems.hpp"

#include <entt/entity/registry.hpp>

#include "sim/tools.hpp"
#include "sim/walker.hpp"

namespace terrella {

Pose shown_pose(const entt::registry& registry, entt::entity entity) {
  Pose pose = registry.get<Pose>(entity);
  if (const auto* walker = registry.try_get<Walker>(entity)) pose.position -= pose.up() * walker->step_lag;
  return pose;
}

void remember_poses(entt::registry& registry) {
  for (auto [entity, previous] : registry.view<PreviousPose>().each()) previous.pose = shown_pose(registry, entity);
}

void move_walkers(entt::registry& registry, Terrain& terrain) {
  registry.view<Pose, Walker, WalkerInput>().each([&terrain](Pose& pose, Walker& walker, WalkerInput& input) {
    move_walker(pose, walker, input, terrain);
    input.turn = input.tilt = 0;
    input.toggle_flight = false;
  });
}

void use_toolboxes(entt::registry& registry, Terrain& terrain, std::vector<BrushRequest>& requests) {
  registry.view<const Pose, const Walker, Toolbox, const ToolInput>().each(
      [&](const Pose& pose, const Walker& walker, Toolbox& toolbox, const ToolInput& input) {
        if (const auto request = use_toolbox(terrain, pose, walker, toolbox, input)) requests.push_back(*request);
      });
}

}  // namespace terrella
