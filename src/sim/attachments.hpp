#pragma once

#include <entt/entity/registry.hpp>
#include <terrella/sim/entities.hpp>

namespace terrella {

/// A longer chain of attachments is cut there, so that a ring of them does no harm.
inline constexpr int deepest_attachment = 16;

/// An entity's AttachedTo, if that names an entity that has a Pose.
const AttachedTo* attachment_of(const entt::registry& registry, entt::entity entity);
/// The top of an entity's chain of attachments.
entt::entity root_of(const entt::registry& registry, entt::entity entity);

/// The axes of an entity that is attached to some others, before its own PoseRotation.
EntityAxes axes_on(const EntityAxes& parents, const AttachedTo& seat);
/// As level as can be.
Pose level_pose_of(const EntityAxes& axes);

/// As Simulation::axes_of, with each unattached entity's axes given by `axes_of_root`.
template <typename RootAxes>
EntityAxes axes_of(const entt::registry& registry, entt::entity entity, RootAxes&& axes_of_root, int depth = 0) {
  const AttachedTo* seat = depth < deepest_attachment ? attachment_of(registry, entity) : nullptr;
  if (seat == nullptr) return axes_of_root(entity);
  const EntityAxes axes = axes_on(axes_of(registry, seat->parent, axes_of_root, depth + 1), *seat);
  const auto* rotation = registry.try_get<PoseRotation>(entity);
  return rotation != nullptr ? axes.turned(*rotation) : axes;
}
EntityAxes axes_of(const entt::registry& registry, entt::entity entity);
void set_axes(entt::registry& registry, entt::entity entity, const EntityAxes& axes);

/// Sets an attached entity's Pose from its parent's.
void place_on_parent(entt::registry& registry, entt::entity entity);
void place_attachments(entt::registry& registry);

}  // namespace terrella
