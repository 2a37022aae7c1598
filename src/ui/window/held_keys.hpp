#pragma once

#include <algorithm>
#include <bitset>

#include "ui/settings.hpp"
#include "ui/window/gamepad.hpp"
#include "ui/window/key_names.hpp"

namespace terrella {

/// What the player is holding down. A tap that is over before the next tick still counts for that tick, so nothing is
/// missed at a low frame rate.
class HeldKeys {
 public:
  /// Returns the control whose key has just gone down, if any.
  std::optional<Control> handle(const SDL_Event& event, const Settings& settings) {
    const std::optional<KeyChange> change = key_change_in(event);
    if (!change) return std::nullopt;
    if (!change->down) {
      set(settings.keys, change->chord, false);
      return set(settings.keys, change->key, false);
    }
    // Ctrl may be held for a control of its own, so it changes only the keys that are bound with it.
    const bool is_chord = change->has_ctrl && std::ranges::count(settings.keys, change->chord) != 0;
    const std::optional<Control> control = set(settings.keys, is_chord ? change->chord : change->key, true);
    if (control && change->is_tap) held_[std::size_t(*control)] = false;
    return control;
  }
  std::optional<Control> handle(const Gamepads::Change& change, const Settings& settings) {
    return set(settings.buttons, change.button, change.down);
  }

  /// Takes up the keys for moving that went down while input was going elsewhere.
  void resume(const Settings& settings) {
    const Uint8* is_down = SDL_GetKeyboardState(nullptr);
    for (const Control control : {Control::forward, Control::back, Control::left, Control::right, Control::sprint})
      held_[std::size_t(control)] = is_down[settings.key(control).code] != 0 && !settings.key(control).with_ctrl;
  }

  bool operator[](Control control) const { return holds(control) || tapped_[std::size_t(control)]; }
  bool holds(Control control) const { return held_[std::size_t(control)]; }
  int axis(Control positive, Control negative) const { return int((*this)[positive]) - int((*this)[negative]); }

  /// Call when a tick has acted on the controls.
  void forget_taps() { tapped_.reset(); }

 private:
  template <typename Binding>
  std::optional<Control> set(const std::vector<Binding>& bindings, const Binding& changed, bool down) {
    const auto index = std::size_t(std::ranges::find(bindings, changed) - bindings.begin());
    if (index == bindings.size()) return std::nullopt;
    held_[index] = down;
    if (!down) return std::nullopt;
    tapped_[index] = true;
    return Control(index);
  }

  std::bitset<built_in_controls + 32> held_;
  decltype(held_) tapped_;
};

}  // namespace terrella
