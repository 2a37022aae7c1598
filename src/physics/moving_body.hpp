#pragma once

#include <entt/entity/registry.hpp>
#include <terrella/world/liquids.hpp>

#include "physics/physics_scene.hpp"

namespace terrella {

class WorldState;

/// One entity's RigidBody, in a scene for as long as this lasts.
class MovingBody {
 public:
  /// The world and the scene must outlive it. Throws a UsageError for a body that is out of range.
  MovingBody(WorldState& world, PhysicsScene& scene, entt::entity entity, const RigidBody& body, bool is_piece);
  MovingBody(const MovingBody&) = delete;
  MovingBody& operator=(const MovingBody&) = delete;
  ~MovingBody();

  bool is_made_from(const RigidBody& body, bool is_piece) const { return is_piece == is_piece_ && body == made_from_; }
  btRigidBody& bullet() { return body_; }

  /// Takes on what the game has changed, and applies the forces of one tick.
  void before_step(entt::registry& registry);
  /// Sets the entity's Pose, PoseRotation and RigidMotion.
  void after_step(entt::registry& registry);
  /// Wakes it if the liquid around it has risen or fallen.
  void notice_liquid();

 private:
  void take_changes(entt::registry& registry);
  Vec3 core() const { return from_bullet(body_.getWorldTransform() * to_bullet(shape_.core)); }
  /// The liquid at its bottom, with the depth of its middle.
  LiquidSample liquid_around() const;
  void resist_rolling();
  void float_in(const LiquidSample& liquid);
  void stay_out_of_ground();

  WorldState& world_;
  PhysicsScene& scene_;
  entt::entity entity_;
  RigidBody made_from_;
  bool is_piece_;
  PartsShape shape_;
  btRigidBody body_;
  // As it last set them.
  std::optional<std::pair<Pose, PoseRotation>> placed_;
  RigidMotion moved_;
  Vec3 core_before_{};
  double depth_ = 0;
  unsigned ticks_awake_ = 0;
};

}  // namespace terrella
