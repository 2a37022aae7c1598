#include "sim/pose.hpp"

#include "base/geometry.hpp"

namespace terrella {

void Pose::move_to(const Vec3& to) {
  position = to;
  const Vec3 level = flatten(forward, up());
  forward = glm::dot(level, level) > 1e-12 ? glm::normalize(level) : LocalFrame::at(position).north;
}

void Pose::turn(double angle) { forward = glm::normalize(rotate(forward, up(), -angle)); }

Vec3 Pose::gaze(double pitch) const { return forward * std::cos(pitch) + up() * std::sin(pitch); }

}  // namespace terrella
