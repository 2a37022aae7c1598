#include "client/game_menus.hpp"

#include <fmt/format.h>

#include "client/gui.hpp"
#include "core/text.hpp"

namespace terrella {
namespace {

std::string pause_note(Venue& venue) {
  if (const HostedServer* hosted = venue.hosted())
    return fmt::format("You are hosting on UDP port {}. Leaving stops the server.", hosted->endpoint().port);
  if (venue.remote() != nullptr) return "The game goes on meanwhile.";
  return venue.is_saved() ? "Your world is saved as you play." : "This planet is not saved.";
}

}  // namespace

MenuButton draw_joining(const std::string& progress) {
  const gui::Panel panel("joining", {0.04F, 0.5F}, true);
  gui::text(progress, IM_COL32_WHITE, gui::menu_width());
  return gui::button("Cancel") ? MenuButton::main_menu : MenuButton::none;
}

MenuButton draw_pause_menu(Venue& venue) {
  const gui::Panel panel("pause", {0.5F, 0.5F}, true);
  gui::title(venue.remote() != nullptr ? "Menu" : "Paused");
  gui::text(pause_note(venue), gui::dim, gui::menu_width());
  MenuButton pressed = MenuButton::none;
  if (gui::button("Resume")) pressed = MenuButton::resume;
  if (gui::button("Settings")) pressed = MenuButton::settings;
  if (gui::button("Main menu")) pressed = MenuButton::main_menu;
  if (gui::button("Quit")) pressed = MenuButton::quit;
  return pressed;
}

MenuButton draw_save_failure(Venue& venue, const std::string& problem) {
  const gui::Panel panel("leaving", {0.5F, 0.5F}, true);
  gui::title("Cannot save");
  gui::text(printable(problem), gui::alarm, gui::menu_width());
  gui::text("Your latest edits are kept in memory, and will be saved as soon as that is put right.", gui::dim,
            gui::menu_width());
  MenuButton pressed = MenuButton::none;
  if (venue.remote() == nullptr && gui::button("Keep playing")) pressed = MenuButton::resume;
  if (gui::button("Quit, and lose them")) pressed = MenuButton::quit;
  return pressed;
}

}  // namespace terrella
