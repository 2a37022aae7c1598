#pragma once

#include "game/seat.hpp"
#include "game/simulation_state.hpp"

namespace terrella {

/// Why a brush that a player's own machine has aimed cannot have come from their Toolbox. It may hold anything at all.
Game::Veto fault_in_brush(SimulationState& state, entt::entity player, const Brush& asked);

/// Takes out of an edit the cells that are protected from a seat, and gives the reason if there were any.
Game::Veto spare_protected(const Lattice& lattice, const Seat& seat, Edit& edit);

}  // namespace terrella
