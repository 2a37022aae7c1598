#pragma once

#include "world/world_state.hpp"

namespace terrella {

/// Gives a world a game's materials, under the game's numbers. If the world has one of those numbers or names
/// otherwise, its cells, history and journal are renumbered to suit, all in one save. Throws an Error, having changed
/// nothing, if there is no room for them all, or if it must change a world that is only being read.
void bind_materials(WorldState& world, const Palette& games);

}  // namespace terrella
