#pragma once

#include "ui/play/play.hpp"

namespace terrella {

/// Shows the way: the compass, for one who has a map; their markers, from the air; and the planet, if a player who is
/// far from it looks away.
void draw_bearings(Play& game, const Play::Status& status, const Camera& camera);

}  // namespace terrella
