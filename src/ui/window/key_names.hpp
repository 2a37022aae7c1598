#pragma once

#include <SDL_events.h>

#include <optional>
#include <string>

namespace terrella {

/// A key, by its place on a US keyboard. Mouse buttons and the wheel count as keys, with codes that no keyboard has.
/// With Ctrl, a letter goes by what it types instead, as it does in other programs.
struct Key {
  SDL_Scancode code = SDL_SCANCODE_UNKNOWN;
  bool with_ctrl = false;

  bool is_bound() const { return code != SDL_SCANCODE_UNKNOWN; }
  bool is_ctrl() const { return code == SDL_SCANCODE_LCTRL || code == SDL_SCANCODE_RCTRL; }
  bool operator==(const Key&) const = default;
};

struct KeyChange {
  Key key;    ///< By itself.
  Key chord;  ///< With Ctrl, whether or not that is down.
  bool has_ctrl = false;
  bool down = false;
  bool is_tap = false;  ///< It is up again at once, as the wheel is.
};

/// Nothing for any other event, or for a key that is repeating.
std::optional<KeyChange> key_change_in(const SDL_Event& event);

/// As a settings file has it.
std::string key_name(const Key& key);
/// As the player's keyboard has it.
std::string key_label(const Key& key);
/// In any letter case. An empty name is no key. Throws a UsageError that starts with `where`.
Key key_named(const std::string& where, const std::string& typed);

}  // namespace terrella
