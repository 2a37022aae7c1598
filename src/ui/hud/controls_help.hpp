#pragma once

#include "ui/play/play.hpp"

namespace terrella {

/// Lists the controls that are of use now, by the keys that the player has chosen.
void draw_controls_help(const Settings& settings, Play& game, const Play::Status& status);

}  // namespace terrella
