#pragma once

#include <SDL_events.h>

#include <array>
#include <glm/vec2.hpp>
#include <optional>
#include <string>

namespace terrella {

/// A button or a trigger, by SDL's name for it, such as "a", "dpup" or "lefttrigger". Empty for none.
using PadButton = std::string;

/// In any letter case. Throws a UsageError that starts with `where`.
PadButton pad_button_named(const std::string& where, const std::string& typed);

/// Every gamepad that is plugged in, as one.
class Gamepads {
 public:
  struct Change {
    PadButton button;
    bool down;
  };

  /// Takes any event.
  std::optional<Change> handle(const SDL_Event& event);

  // From -1 to 1, to the right and upward, and 0 near the middle.
  glm::dvec2 left_stick() const { return stick(SDL_CONTROLLER_AXIS_LEFTX); }
  glm::dvec2 right_stick() const { return stick(SDL_CONTROLLER_AXIS_RIGHTX); }

 private:
  glm::dvec2 stick(std::size_t first_axis) const;

  std::array<double, SDL_CONTROLLER_AXIS_MAX> axes_{};
};

}  // namespace terrella
