#include "ui/menus/game_menus.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

std::string pause_note(ActiveGame& game) {
  if (const HostedServer* hosted = game.hosted())
    return fmt::format("You are hosting on UDP port {}. Leaving stops the server.", hosted->endpoint().port);
  if (game.remote() != nullptr) return "The game goes on meanwhile.";
  return game.is_saved() ? "Your world is saved as you play." : "This planet is not saved.";
}

}  // namespace

MenuButton draw_joining(const std::string& progress) {
  const gui::Panel panel("joining", {0.04F, 0.5F}, true);
  gui::text(progress, IM_COL32_WHITE, gui::menu_width());
  return gui::button("Cancel") ? MenuButton::main_menu : MenuButton::none;
}

MenuButton draw_pause_menu(ActiveGame& game) {
  const gui::Panel panel("pause", {0.5F, 0.5F}, true);
  gui::title(game.remote() != nullptr ? "Menu" : "Paused");
  gui::text(pause_note(game), gui::dim, gui::menu_width());
  MenuButton pressed = MenuButton::none;
  if (gui::button("Resume")) pressed = MenuButton::resume;
  if (gui::button("Settings")) pressed = MenuButton::settings;
  if (gui::button("Main menu")) pressed = MenuButton::main_menu;
  if (gui::button("Quit")) pressed = MenuButton::quit;
  return pressed;
}

MenuButton draw_save_failure(ActiveGame& game, const std::string& problem) {
  const gui::Panel panel("leaving", {0.5F, 0.5F}, true);
  gui::title("Cannot save");
  gui::text(printable(problem), gui::alarm, gui::menu_width());
  gui::text("Your latest edits are kept in memory, and will be saved as soon as that is put right.", gui::dim,
            gui::menu_width());
  MenuButton pressed = MenuButton::none;
  if (game.remote() == nullptr && gui::button("Keep playing")) pressed = MenuButton::resume;
  if (gui::button("Quit, and lose them")) pressed = MenuButton::quit;
  return pressed;
}

}  // namespace terrella
