#pragma once

#include "ui/play/play.hpp"

namespace terrella {

/// The tools, the brush and the materials or, in a game that fills the hotbar, its slots.
void draw_tool_bar(const App& app, const Settings& settings, Play& game, const Play::Status& status);

}  // namespace terrella
