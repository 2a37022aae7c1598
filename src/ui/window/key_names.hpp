#pragma once

#include <SDL_events.h>

#include <optional>
#include <string>

namespace terrella {

// Mouse buttons can be bound as keys are. They take scancodes that no keyboard has.

struct KeyChange {
  SDL_Scancode key;
  bool down;
};

/// Nothing for any other event, or for a key's repeat.
std::optional<KeyChange> key_change_in(const SDL_Event& event);

/// As in a settings file, such as "Left Shift" or "Mouse Left". The unknown key has an empty name.
std::string key_name(SDL_Scancode key);
/// As printed on this keyboard.
std::string key_label(SDL_Scancode key);
/// In any letter case. Throws a UsageError that starts with `where`.
SDL_Scancode key_named(const std::string& where, const std::string& typed);

}  // namespace terrella
