#pragma once

#include <terrella/sim/entities.hpp>

namespace terrella {

/// So far along, from 0 to 1.
inline Pose pose_between(const Pose& from, const Pose& to, double share) {
  Pose between = {from.position, glm::mix(from.forward, to.forward, share)};
  between.move_to(from.position + (to.position - from.position) * share);
  return between;
}

PoseRotation rotation_between(const PoseRotation& from, const PoseRotation& to, double share);

/// What is left of an input once a tick has acted on it.
inline Input still_held(Input input) {
  input.turn = input.tilt = 0;
  input.toggle_flight = input.toggle_cells = input.interact = false;
  return input;
}

}  // namespace terrella
