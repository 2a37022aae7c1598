#include "sim/attachments.hpp"

#include <glm/gtc/quaternion.hpp>

namespace terrella {

const AttachedTo* attachment_of(const entt::registry& registry, entt::entity entity) {
  const auto* seat = registry.try_get<AttachedTo>(entity);
  return seat != nullptr && seat->parent != entity && registry.valid(seat->parent) &&
                 registry.all_of<Pose>(seat->parent)
             ? seat
             : nullptr;
}

entt::entity root_of(const entt::registry& registry, entt::entity entity) {
  for (int depth = 0; depth < deepest_attachment; ++depth) {
    const AttachedTo* seat = attachment_of(registry, entity);
    if (seat == nullptr) break;
    entity = seat->parent;
  }
  return entity;
}

EntityAxes axes_on(const EntityAxes& parents, const AttachedTo& seat) {
  const double sine = std::sin(seat.heading);
  const double cosine = std::cos(seat.heading);
  return {parents.point(seat.offset), parents.direction({cosine, -sine, 0}), parents.direction({sine, cosine, 0}),
          parents.up};
}

Pose level_pose_of(const EntityAxes& axes) {
  // With its nose straight up, it faces away from its own top.
  const double climb = glm::dot(axes.forward, up_at(axes.origin));
  Pose pose = {{}, std::abs(climb) < 0.999 ? axes.forward : axes.up * -climb};
  pose.move_to(axes.origin);
  return pose;
}

EntityAxes axes_of(const entt::registry& registry, entt::entity entity) {
  return axes_of(registry, entity, [&registry](entt::entity root) {
    const auto [pose, rotation] = registry.try_get<Pose, PoseRotation>(root);
    return EntityAxes::of(pose != nullptr ? *pose : Pose(), rotation != nullptr ? *rotation : PoseRotation());
  });
}

void set_axes(entt::registry& registry, entt::entity entity, const EntityAxes& axes) {
  const EntityAxes level = EntityAxes::of(registry.emplace_or_replace<Pose>(entity, level_pose_of(axes)));
  const glm::dmat3 turn =
      glm::transpose(glm::dmat3(level.right, level.forward, level.up)) * glm::dmat3(axes.right, axes.forward, axes.up);
  registry.emplace_or_replace<PoseRotation>(entity, glm::normalize(glm::quat_cast(turn)));
}

void place_on_parent(entt::registry& registry, entt::entity entity) {
  if (const AttachedTo* seat = attachment_of(registry, entity))
    registry.emplace_or_replace<Pose>(entity, level_pose_of(axes_on(axes_of(registry, seat->parent), *seat)));
}

void place_attachments(entt::registry& registry) {
  for (const entt::entity entity : registry.view<AttachedTo>()) place_on_parent(registry, entity);
}

}  // namespace terrella
