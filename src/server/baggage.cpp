#include "server/baggage.hpp"

#include "game/authority.hpp"

namespace terrella {

Baggage Baggage::of(SimulationState& state, entt::entity player) {
  Baggage packed = {state.avatar(player).motion()};
  EntityKeeper* keeper = state.authority().saved().keeper();
  if (packed.motion.ride && keeper != nullptr) packed.vehicle = keeper->id_of(packed.motion.ride->seat.parent);
  return packed;
}

void Baggage::restore_motion(SimulationState& state, entt::entity player) const {
  // Where they stand is taken from their record, which has been lifted clear of any ground.
  auto* walker = state.registry().try_get<Walker>(player);
  if (walker != nullptr && motion.walker) *walker = *motion.walker;
}

void Baggage::restore_ride(SimulationState& state, entt::entity player) const {
  EntityKeeper* keeper = state.authority().saved().keeper();
  entt::registry& registry = state.registry();
  if (!motion.ride || keeper == nullptr || !registry.valid(player)) return;
  AttachedTo seat = motion.ride->seat;
  seat.parent = keeper->entity_with(vehicle);
  if (registry.valid(seat.parent) && registry.all_of<Pose>(seat.parent))
    registry.emplace_or_replace<AttachedTo>(player, seat);
}

}  // namespace terrella
