#include "game/systems.hpp"

#include "game/authority.hpp"
#include "sim/body.hpp"
#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

void follow_routes(Simulation& simulation) { SimulationState::of(simulation).authority().routes().tick(); }

void act_on_inputs(Simulation& simulation) { SimulationState::of(simulation).authority().take_turns(); }

void move_bodies(Simulation& simulation) {
  SimulationState& state = SimulationState::of(simulation);
  simulation.registry()
      .view<Pose, Body>(entt::exclude<AttachedTo>)
      .each([&state](entt::entity entity, Pose& pose, Body& body) {
        const std::vector<Triangle> obstacles = state.finder().obstacles_for(
            entity, {pose.position, {}, body.radius}, glm::length(body.velocity) * tick_seconds + 1);
        step_on_view(state.terrain(), [&](TerrainView& view) { move_body(pose, body, view, obstacles); }, pose, body);
      });
}

void run_nature(Simulation& simulation) { SimulationState::of(simulation).authority().nature().tick(); }

}  // namespace terrella
