#pragma once

#include <algorithm>
#include <bitset>

#include "ui/settings.hpp"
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
    const auto index = std::size_t(std::ranges::find(settings.keys, change->key) - settings.keys.begin());
    if (index == settings.keys.size()) return std::nullopt;
    held_[index] = change->down;
    if (!change->down) return std::nullopt;
    tapped_[index] = true;
    return Control(index);
  }

  bool operator[](Control control) const { return holds(control) || tapped_[std::size_t(control)]; }
  bool holds(Control control) const { return held_[std::size_t(control)]; }
  int axis(Control positive, Control negative) const { return int((*this)[positive]) - int((*this)[negative]); }

  /// Call when a tick has acted on the controls.
  void forget_taps() { tapped_.reset(); }

 private:
  std::bitset<built_in_controls + 32> held_;
  decltype(held_) tapped_;
};

}  // namespace terrella
