#include "ui/window/key_names.hpp"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include <array>
#include <terrella/core/error.hpp>

#include "base/text.hpp"

namespace terrella {
namespace {

// In SDL's order.
constexpr std::array button_names = {"Mouse Left", "Mouse Middle", "Mouse Right", "Mouse 4", "Mouse 5"};
constexpr std::size_t first_button = SDL_NUM_SCANCODES - button_names.size();

}  // namespace

std::optional<KeyChange> key_change_in(const SDL_Event& event) {
  if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    const auto button = std::size_t(event.button.button - SDL_BUTTON_LEFT);
    if (button < button_names.size())
      return KeyChange{SDL_Scancode(first_button + button), event.type == SDL_MOUSEBUTTONDOWN};
  } else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && event.key.repeat == 0) {
    if (event.key.keysym.scancode != SDL_SCANCODE_UNKNOWN)
      return KeyChange{event.key.keysym.scancode, event.type == SDL_KEYDOWN};
  }
  return std::nullopt;
}

std::string key_name(SDL_Scancode key) {
  return key >= first_button ? button_names[key - first_button] : SDL_GetScancodeName(key);
}

std::string key_label(SDL_Scancode key) {
  return key >= first_button ? key_name(key) : SDL_GetKeyName(SDL_GetKeyFromScancode(key));
}

SDL_Scancode key_named(const std::string& where, const std::string& typed) {
  const std::string name = plain_line(typed);
  for (std::size_t i = 0; i < button_names.size(); ++i) {
    if (absl::EqualsIgnoreCase(name, button_names[i])) return SDL_Scancode(first_button + i);
  }
  const SDL_Scancode key = SDL_GetScancodeFromName(name.c_str());
  if (key != SDL_SCANCODE_UNKNOWN || name.empty()) return key;
  throw UsageError(
      fmt::format("{}: '{}' is not a key; use a name such as W, Space, Left Shift or Mouse Left", where, name));
}

}  // namespace terrella
