#include "ui/window/key_names.hpp"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <array>
#include <terrella/core/error.hpp>

#include "base/text.hpp"

namespace terrella {
namespace {

// The buttons are in SDL's order.
constexpr std::array button_names = {"Wheel Up",    "Wheel Down", "Mouse Left", "Mouse Middle",
                                     "Mouse Right", "Mouse 4",    "Mouse 5"};
constexpr std::size_t first_button = SDL_NUM_SCANCODES - button_names.size();
constexpr std::size_t wheel_directions = 2;

KeyChange change_of(std::size_t code, bool down, unsigned modifiers) {
  const Key key = {SDL_Scancode(code)};
  return {key, {key.code, true}, (modifiers & KMOD_CTRL) != 0 && !key.is_ctrl(), down};
}

}  // namespace

std::optional<KeyChange> key_change_in(const SDL_Event& event) {
  if (event.type == SDL_MOUSEWHEEL && event.wheel.y != 0) {
    KeyChange change = change_of(first_button + (event.wheel.y > 0 ? 0 : 1), true, SDL_GetModState());
    change.is_tap = true;
    return change;
  }
  if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    const std::size_t button = wheel_directions + std::size_t(event.button.button - SDL_BUTTON_LEFT);
    if (button >= button_names.size()) return std::nullopt;
    return change_of(first_button + button, event.type == SDL_MOUSEBUTTONDOWN, SDL_GetModState());
  }
  const SDL_Keysym& key = event.key.keysym;
  if ((event.type != SDL_KEYDOWN && event.type != SDL_KEYUP) || event.key.repeat != 0 ||
      key.scancode == SDL_SCANCODE_UNKNOWN)
    return std::nullopt;
  KeyChange change = change_of(key.scancode, event.type == SDL_KEYDOWN, key.mod);
  if (key.sym >= SDLK_a && key.sym <= SDLK_z) change.chord.code = SDL_Scancode(SDL_SCANCODE_A + (key.sym - SDLK_a));
  return change;
}

std::string key_name(const Key& key) {
  return std::string(key.with_ctrl ? "Ctrl+" : "") +
         (key.code >= first_button ? button_names[key.code - first_button] : SDL_GetScancodeName(key.code));
}

std::string key_label(const Key& key) {
  return key.code >= first_button || key.with_ctrl ? key_name(key) : SDL_GetKeyName(SDL_GetKeyFromScancode(key.code));
}

Key key_named(const std::string& where, const std::string& typed) {
  std::string name = plain_line(typed);
  const std::size_t plus = name.find('+');
  const bool with_ctrl =
      plus != std::string::npos && absl::EqualsIgnoreCase(std::string(trimmed(name.substr(0, plus))), "ctrl");
  if (with_ctrl) name = std::string(trimmed(name.substr(plus + 1)));
  for (std::size_t i = 0; i < button_names.size(); ++i) {
    if (absl::EqualsIgnoreCase(name, button_names[i])) return {SDL_Scancode(first_button + i), with_ctrl};
  }
  const Key key = {SDL_GetScancodeFromName(name.c_str()), with_ctrl};
  if (key.is_bound() || (name.empty() && !with_ctrl)) return key;
  throw UsageError(fmt::format("{}: '{}' is not a key; use a name such as W, Space, Left Shift, Ctrl+Z or Mouse Left",
                               where, plain_line(typed)));
}

}  // namespace terrella
