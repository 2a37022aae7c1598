#include "game/systems.hpp"

#include "game/authority.hpp"
#include "sim/body.hpp"
#include "sim/dweller/path_search.hpp"
#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

void follow_routes(Simulation& simulation) {
  Terrain& terrain = SimulationState::of(simulation).terrain();
  const HexLattice* hex = terrain.lattice().columns();
  entt::registry& registry = simulation.registry();
  for (const entt::entity entity : registry.view<RouteFollower>(entt::exclude<Route>)) {
    registry.remove<RouteFollower>(entity);
    registry.emplace_or_replace<Input>(entity);
  }
  if (hex == nullptr) return;
  registry.view<const CellDweller, Route>().each([&](entt::entity entity, const CellDweller& dweller, Route& route) {
    auto& follower = registry.get_or_emplace<RouteFollower>(entity);
    Input input;
    const auto steer = [&](TerrainView& view) {
      input = follower.steer(*hex, view, terrain.edit_hash(), dweller, route);
    };
    step_on_view(terrain, steer, follower, route);
    registry.emplace_or_replace<Input>(entity, input);
  });
}

void act_on_inputs(Simulation& simulation) { SimulationState::of(simulation).authority().take_turns(); }

void move_bodies(Simulation& simulation) {
  Terrain& terrain = SimulationState::of(simulation).terrain();
  simulation.registry().view<Pose, Body>().each([&terrain](Pose& pose, Body& body) {
    step_on_view(terrain, [&](TerrainView& view) { move_body(pose, body, view); }, pose, body);
  });
}

}  // namespace terrella
