#pragma once

#include <SDL_events.h>

#include "ui/settings.hpp"
#include "ui/window/gamepad.hpp"

namespace terrella {

/// The page on which a player changes their settings. Changes apply at once.
class SettingsMenu {
 public:
  explicit SettingsMenu(Settings& settings) : settings_(settings) {}

  /// Takes the key that a binding is waiting for. Returns whether it used the event.
  bool handle(const SDL_Event& event);
  bool handle(const Gamepads::Change& change);
  /// Returns whether the player has finished.
  bool draw();

 private:
  /// Of the control that has what is about to be bound, which is past the last if none has.
  void note_swap(std::ptrdiff_t holder);
  std::string binding_of(Control control) const;

  Settings& settings_;
  std::optional<Control> rebinding_;
  std::optional<Control> swapped_;
  bool shows_buttons_ = false;
};

}  // namespace terrella
