#pragma once

#include "ui/play/active_game.hpp"

// The panels on the way into a game, during it and on the way out. Each draws itself and says which button was pressed.

namespace terrella {

enum class MenuButton : std::uint8_t { none, resume, settings, main_menu, quit };

/// Has only `main_menu`.
MenuButton draw_joining(const std::string& progress);
MenuButton draw_pause_menu(ActiveGame& game);
/// Has `quit`, which gives up what is not saved, and `resume` in single player.
MenuButton draw_save_failure(ActiveGame& game, const std::string& problem);

}  // namespace terrella
