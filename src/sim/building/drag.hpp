#pragma once

#include "sim/tools.hpp"

namespace terrella {

/// One tick of a toolbox that has a piece. The piece is asked for when the button is let go, unless the other button
/// has been pressed meanwhile.
std::optional<BrushRequest> drag_piece(TerrainReader& terrain, const Pose& pose, const Walker& walker, Toolbox& toolbox,
                                       const Input& input, const Abilities& may);

/// What letting go would make now or, before the button is down, what a click would build.
std::optional<Brush> piece_in_hand(TerrainReader& terrain, const Pose& pose, const Walker& walker,
                                   const Toolbox& toolbox, const Abilities& may);

}  // namespace terrella
