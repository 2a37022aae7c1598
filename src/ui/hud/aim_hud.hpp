#pragma once

#include "ui/play/play.hpp"

namespace terrella {

// What the HUD draws over the view itself.

/// With a tool's progress around it, and under it what using the thing there would do.
void draw_crosshair(Play& game, const Play::Status& status);
void draw_labels(const std::vector<WorldText>& labels, const Camera& camera);

}  // namespace terrella
