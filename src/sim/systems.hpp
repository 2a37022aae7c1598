#pragma once

#include <entt/entity/fwd.hpp>
#include <vector>

#include "sim/components.hpp"

namespace terrella {

/// An entity's Pose, lowered by as much as a walker's eye trails after a step up.
Pose shown_pose(const entt::registry& registry, entt::entity entity);

/// Copies each shown pose to its PreviousPose. Runs first in a tick.
void remember_poses(entt::registry& registry);

/// Moves each entity with a Pose, a Walker and a WalkerInput.
void move_walkers(entt::registry& registry, Terrain& terrain);

/// Appends the brushes that walkers with a Toolbox and a ToolInput ask for.
void use_toolboxes(entt::registry& registry, Terrain& terrain, std::vector<BrushRequest>& requests);

}  // namespace terrella
