#pragma once

#include <entt/entity/fwd.hpp>
#include <vector>

#include "dweller/dweller.hpp"

namespace terrella {

/// Acts on the DwellerInput of each CellDweller that is not busy. Mining and placing need a Toolbox, for its material.
void control_dwellers(entt::registry& registry, const HexKind& kind, CellSource& cells,
                      std::vector<BrushRequest>& requests);

/// Drops every dweller that has nothing under it, and lifts any that an edit has buried.
void drop_dwellers(entt::registry& registry, CellSource& cells);

/// Glides each dweller's Pose towards its cell, so that it is seen to move.
void pose_dwellers(entt::registry& registry, const HexKind& kind);

}  // namespace terrella
