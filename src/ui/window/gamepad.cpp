#include "ui/window/gamepad.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <terrella/core/error.hpp>
#include <utility>

#include "base/text.hpp"

namespace terrella {

PadButton pad_button_named(const std::string& where, const std::string& typed) {
  const std::string name = plain_line(typed);
  if (const auto button = SDL_GameControllerGetButtonFromString(name.c_str()); button != SDL_CONTROLLER_BUTTON_INVALID)
    return SDL_GameControllerGetStringForButton(button);
  if (const auto axis = SDL_GameControllerGetAxisFromString(name.c_str()); axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT)
    return SDL_GameControllerGetStringForAxis(axis);
  if (name.empty()) return {};
  throw UsageError(fmt::format(
      "{}: '{}' is not a gamepad's button; use a name such as a, dpup, leftstick or righttrigger", where, name));
}

std::optional<Gamepads::Change> Gamepads::handle(const SDL_Event& event) {
  if (event.type == SDL_CONTROLLERDEVICEADDED) SDL_GameControllerOpen(event.cdevice.which);
  if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event.cdevice.which));
    axes_ = {};
  }
  if (event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP) {
    const char* name = SDL_GameControllerGetStringForButton(SDL_GameControllerButton(event.cbutton.button));
    if (name != nullptr) return Change{name, event.type == SDL_CONTROLLERBUTTONDOWN};
  }
  if (event.type != SDL_CONTROLLERAXISMOTION || event.caxis.axis >= axes_.size()) return std::nullopt;
  constexpr double pulled = 0.4;
  const double now = event.caxis.value / 32767.0;
  const bool was_down = std::exchange(axes_[event.caxis.axis], now) > pulled;
  if (event.caxis.axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT || was_down == (now > pulled)) return std::nullopt;
  return Change{SDL_GameControllerGetStringForAxis(SDL_GameControllerAxis(event.caxis.axis)), !was_down};
}

glm::dvec2 Gamepads::stick(std::size_t first_axis) const {
  constexpr double dead_zone = 0.18;
  const glm::dvec2 pushed(axes_[first_axis], -axes_[first_axis + 1]);
  const double length = glm::length(pushed);
  return length <= dead_zone ? glm::dvec2(0)
                             : pushed * (std::min((length - dead_zone) / (1 - dead_zone), 1.0) / length);
}

}  // namespace terrella
