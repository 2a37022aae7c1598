#pragma once

#include "game/simulation_state.hpp"

namespace terrella {

/// From an entity's eye. Nothing if it has no Pose.
std::optional<Ray> gaze_of(SimulationState& state, entt::entity entity);
/// As Simulation::cast_ray.
std::optional<AimHit> first_hit(SimulationState& state, const Ray& ray, double max_distance, entt::entity ignored);

/// What a player would use now. If their own machine saw them aim at an entity, it is enough that this is in sight and
/// in reach, since it may have moved since.
std::optional<AimHit> use_target(SimulationState& state, entt::entity player, entt::entity seen = entt::null);

}  // namespace terrella
