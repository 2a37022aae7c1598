#include "sim/pose.hpp"

#include <glm/gtc/quaternion.hpp>

#include "base/geometry.hpp"

namespace terrella {

void Pose::move_to(const Vec3& to) {
  position = to;
  const Vec3 level = flatten(forward, up());
  forward = glm::dot(level, level) > 1e-12 ? glm::normalize(level) : LocalFrame::at(position).north;
}

void Pose::turn(double angle) { forward = glm::normalize(rotate(forward, up(), -angle)); }

Vec3 Pose::gaze(double pitch) const { return forward * std::cos(pitch) + up() * std::sin(pitch); }

PoseRotation PoseRotation::of(double pitch, double roll) {
  return {glm::angleAxis(pitch, Vec3(1, 0, 0)) * glm::angleAxis(roll, Vec3(0, 1, 0))};
}

EntityAxes EntityAxes::of(const Pose& pose, const PoseRotation& rotation) {
  const Vec3 up = pose.up();
  const EntityAxes level = {pose.position, glm::cross(pose.forward, up), pose.forward, up};
  return rotation == PoseRotation() ? level : level.turned(rotation);
}

EntityAxes EntityAxes::turned(const PoseRotation& rotation) const {
  const glm::dmat3 own = glm::mat3_cast(glm::normalize(rotation.turn));
  return {origin, direction(own[0]), direction(own[1]), direction(own[2])};
}

PoseRotation rotation_between(const PoseRotation& from, const PoseRotation& to, double share) {
  return from == to ? to : PoseRotation{glm::slerp(glm::normalize(from.turn), glm::normalize(to.turn), share)};
}

}  // namespace terrella
