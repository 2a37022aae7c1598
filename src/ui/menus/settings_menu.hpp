#pragma once

#include <SDL_events.h>

#include "ui/settings.hpp"

namespace terrella {

/// The page on which a player changes their settings. Changes apply at once.
class SettingsMenu {
 public:
  explicit SettingsMenu(Settings& settings) : settings_(settings) {}

  /// Takes the key that a binding is waiting for. Returns whether it used the event.
  bool handle(const SDL_Event& event);
  /// Returns whether the player has finished.
  bool draw();

 private:
  Settings& settings_;
  std::optional<Control> rebinding_;
};

}  // namespace terrella
