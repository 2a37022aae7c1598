#include "game/systems.hpp"

#include "game/simulation_state.hpp"
#include "sim/body.hpp"
#include "sim/dweller/path_search.hpp"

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
  for (auto [entity, dweller, route] : registry.view<const CellDweller, Route>().each()) {
    auto& follower = registry.get_or_emplace<RouteFollower>(entity);
    registry.emplace_or_replace<Input>(entity, follower.steer(*hex, terrain, terrain.edit_hash(), dweller, route));
  }
}

void act_on_inputs(Simulation& simulation) {
  SimulationState& state = SimulationState::of(simulation);
  entt::registry& registry = simulation.registry();
  state.audience().move_remote_players();
  for (const entt::entity entity : registry.view<CellDweller>(entt::exclude<Input>))
    state.avatar(entity).move({}, false);
  // An edit's handlers may change the registry, so they wait until it is no longer being walked.
  std::vector<std::pair<entt::entity, BrushRequest>> requests;
  for (auto [entity, input] : registry.view<Input>(entt::exclude<RemotePlayer>).each()) {
    if (auto request = state.avatar(entity).step(input)) requests.emplace_back(entity, std::move(*request));
    input = still_held(input);
  }
  for (const auto& [entity, request] : requests) {
    if (!registry.valid(entity)) continue;
    if (const Game::Veto refusal = state.apply(request, entity).refusal) state.audience().refuse(entity, *refusal);
  }
}

void move_bodies(Simulation& simulation) {
  Terrain& terrain = SimulationState::of(simulation).terrain();
  simulation.registry().view<Pose, Body>().each([&terrain](Pose& pose, Body& body) { move_body(pose, body, terrain); });
}

}  // namespace terrella
