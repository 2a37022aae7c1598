#pragma once

#include <SDL_events.h>

#include <algorithm>
#include <bitset>

#include "client/settings.hpp"

namespace terrella {

/// What the player is holding down. A tap that is over before the next tick still counts for that tick, so nothing is
/// missed at a low frame rate.
class HeldKeys {
 public:
  /// Returns the control whose key has just gone down, if any.
  std::optional<Control> handle(const SDL_Event& event, const Settings& settings) {
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
      if (event.button.button == SDL_BUTTON_LEFT) set(dig_button, event.type == SDL_MOUSEBUTTONDOWN);
      if (event.button.button == SDL_BUTTON_RIGHT) set(use_button, event.type == SDL_MOUSEBUTTONDOWN);
    }
    if ((event.type != SDL_KEYDOWN && event.type != SDL_KEYUP) || event.key.repeat != 0) return std::nullopt;
    const auto index = std::size_t(std::ranges::find(settings.keys, event.key.keysym.scancode) - settings.keys.begin());
    if (index == settings.keys.size() || event.key.keysym.scancode == SDL_SCANCODE_UNKNOWN) return std::nullopt;
    set(index, event.type == SDL_KEYDOWN);
    return event.type == SDL_KEYDOWN ? std::optional(Control(index)) : std::nullopt;
  }

  bool operator[](Control control) const { return is_down(std::size_t(control)); }
  bool holds(Control control) const { return held_[std::size_t(control)]; }
  int axis(Control positive, Control negative) const { return int((*this)[positive]) - int((*this)[negative]); }
  bool digs() const { return is_down(dig_button); }
  bool uses() const { return is_down(use_button); }

  /// Call when a tick has acted on the controls.
  void forget_taps() { tapped_.reset(); }

 private:
  static constexpr std::size_t dig_button = built_in_controls + 32;
  static constexpr std::size_t use_button = dig_button + 1;

  bool is_down(std::size_t index) const { return held_[index] || tapped_[index]; }
  void set(std::size_t index, bool down) {
    held_[index] = down;
    if (down) tapped_[index] = true;
  }

  std::bitset<use_button + 1> held_;
  std::bitset<use_button + 1> tapped_;
};

}  // namespace terrella
