#pragma once

#include "game/simulation_state.hpp"

namespace terrella {

/// What goes with a player from one server of a fleet to the next, besides what is saved.
struct Baggage {
  Motion motion;
  std::uint64_t vehicle = 0;  ///< What they ride, as EntityKeeper::id_of.

  static Baggage of(SimulationState& state, entt::entity player);
  /// All but their ride.
  void restore_motion(SimulationState& state, entt::entity player) const;
  /// Once the entities around them are awake.
  void restore_ride(SimulationState& state, entt::entity player) const;

  void fields(auto& visit) { visit(motion, vehicle); }
};

}  // namespace terrella
