#pragma once

#include <entt/entity/registry.hpp>

#include "base/point_grid.hpp"
#include "sim/placed_shape.hpp"

namespace terrella {

/// Finds entities by where they are. While a system runs, many searches share an index; otherwise each looks at them
/// all, since anything may have been moved.
class EntityFinder {
 public:
  /// The registry must outlive it.
  explicit EntityFinder(entt::registry& registry);
  EntityFinder(const EntityFinder&) = delete;
  EntityFinder& operator=(const EntityFinder&) = delete;

  /// Call before each system, and with false after the last.
  void expect_searches(bool within_system);

  /// As Simulation::entities_within.
  std::vector<entt::entity> within(const Sphere& sphere);
  /// The first that a ray meets. With `only_shapes`, it passes through those that have no EntityShape or RigidBody.
  std::optional<AimHit> hit_by(const Ray& ray, double max_distance, entt::entity ignored, bool only_shapes = false);

  bool has_shapes() const { return !shapes_.empty() || !bodies_.empty(); }
  /// The solid shapes that may touch a sphere, but for an entity's own and those attached to it.
  std::vector<PlacedShape> solids_within(const Sphere& sphere, entt::entity ignored = entt::null);
  /// Their triangles, but for those of the shapes that a capsule is deep inside.
  std::vector<Triangle> obstacles_for(entt::entity entity, const Capsule& capsule, double reach);

 private:
  /// Visits each with a Pose whose shape may touch a sphere.
  void for_each_near(const Sphere& sphere, bool only_shapes,
                     const std::function<void(entt::entity, const Pose&)>& visit);
  void note_added(entt::registry& registry, entt::entity entity);
  /// Of a rigid body, only those that may touch a capsule.
  std::vector<PlacedShape> shapes_of(entt::entity entity, const Capsule& near, bool only_shapes) const;

  entt::registry& registry_;
  const entt::storage_for_t<EntityShape>& shapes_;
  const entt::sparse_set& bodies_;  ///< The rigid ones.
  entt::scoped_connection on_added_;
  bool may_index_ = false;
  int searches_ = 0;  ///< In this system.
  PointGrid<entt::entity> grid_{16};
  std::vector<entt::entity> unindexed_;  ///< Those that are large, or newer than the index.
};

}  // namespace terrella
