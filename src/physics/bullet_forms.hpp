#pragma once

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <span>
#include <terrella/sim/rigid_bodies.hpp>

// Terrella's values in Bullet's forms, and back. Only the sources of this module include it.

namespace terrella {

static_assert(std::is_same_v<btScalar, double>, "a planet needs Bullet in double precision");

/// What collides with what, as Bullet's groups and masks.
namespace collides {
inline constexpr int ground = 1;
inline constexpr int body = 2;
inline constexpr int piece = 4;
inline constexpr int walker = 8;
inline constexpr int shape = 16;
inline constexpr int barrier = 32;  ///< A protected region, which only pieces meet.
}  // namespace collides

inline btVector3 to_bullet(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Vec3 from_bullet(const btVector3& vector) { return {vector.x(), vector.y(), vector.z()}; }
btTransform to_bullet(const EntityAxes& axes);
EntityAxes from_bullet(const btTransform& transform);

inline void set_owner(btCollisionObject& object, entt::entity entity) { object.setUserIndex(int(entity)); }
/// Null for one that has not been given any.
inline entt::entity owner_of(const btCollisionObject& object) { return entt::entity(object.getUserIndex()); }

/// Some parts, as one shape.
class PartsShape {
 public:
  /// Throws a UsageError if they are out of range.
  PartsShape(std::span<const RigidPart> parts, double cell_size);

  btCollisionShape* get() const { return compound_ ? compound_.get() : parts_.front().get(); }

  // In its own axes.
  Vec3 middle{};         ///< Of its bounds.
  Vec3 half{};           ///< From there to each side.
  Vec3 core{};           ///< A point that is inside its first part,
  double thickness = 0;  ///< and about so far from that part's surface.
  double volume = 0;

 private:
  std::vector<std::unique_ptr<btCollisionShape>> parts_;
  std::unique_ptr<btCollisionShape> compound_;
};

}  // namespace terrella
