#pragma once

#include "physics/physics_scene.hpp"

// What a rigid body may be fitted with. The scene and the bodies must outlive each.

namespace terrella {

class Hinge {
 public:
  /// `other` may be the scene's planet. Throws a UsageError for a hinge that is out of range.
  Hinge(PhysicsScene& scene, btRigidBody& body, btRigidBody& other, const RigidHinge& hinge);
  Hinge(const Hinge&) = delete;
  Hinge& operator=(const Hinge&) = delete;
  ~Hinge();

  bool joins(const btRigidBody& body) const {
    return &joint_.getRigidBodyA() == &body || &joint_.getRigidBodyB() == &body;
  }
  bool is_made_from(const RigidHinge& hinge, const btRigidBody& other) const;
  void before_step(const RigidHinge& hinge);
  double angle() { return joint_.getHingeAngle(); }

 private:
  PhysicsScene& scene_;
  RigidHinge made_from_;
  btHingeConstraint joint_;
};

class Wheels final : btVehicleRaycaster {
 public:
  /// Throws a UsageError for wheels that are out of range.
  Wheels(PhysicsScene& scene, btRigidBody& body, const RigidWheels& wheels, double gravity);

  bool is_made_from(const RigidWheels& wheels) const { return wheels.wheels == made_from_; }
  void before_step(const RigidWheels& wheels);

 private:
  void* castRay(const btVector3& from, const btVector3& to, btVehicleRaycasterResult& result) override;

  PhysicsScene& scene_;
  btRigidBody& body_;
  std::vector<RigidWheels::Wheel> made_from_;
  btRaycastVehicle vehicle_{{}, &body_, this};
  double steering_ = 0;
  bool was_braking_ = true;
};

}  // namespace terrella
