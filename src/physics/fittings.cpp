#include "physics/fittings.hpp"

#include "base/text.hpp"

namespace terrella {
namespace {

// In the body's own axes. Its z is the axis.
btTransform frame_of(const RigidHinge& hinge) {
  require_range("the length of a hinge's axis", glm::length(hinge.axis), 1e-6, 1e6);
  require_range("the distance of a hinge's pivot", glm::length(hinge.pivot), 0, 1000);
  require_range("a hinge's angle", hinge.angle, -1e6, 1e6);
  return btTransform(shortestArcQuat({0, 0, 1}, to_bullet(glm::normalize(hinge.axis))), to_bullet(hinge.pivot));
}

}  // namespace

Hinge::Hinge(PhysicsScene& scene, btRigidBody& body, btRigidBody& other, const RigidHinge& hinge)
    : scene_(scene),
      made_from_(hinge),
      joint_(body, other, frame_of(hinge),
             other.getWorldTransform().inverse() * body.getWorldTransform() * frame_of(hinge) *
                 btTransform(btQuaternion({0, 0, 1}, -hinge.angle))) {
  if (hinge.limits) {
    require_range("a hinge's lower limit", hinge.limits->first, -radians(180), radians(180));
    require_range("a hinge's upper limit", hinge.limits->second, hinge.limits->first, radians(180));
    joint_.setLimit(hinge.limits->first, hinge.limits->second);
  }
  // Its other way of working measures from the other body, which for the planet is thousands of kilometres off.
  joint_.setUseFrameOffset(false);
  scene_.world.addConstraint(&joint_, true);
}

Hinge::~Hinge() {
  scene_.world.removeConstraint(&joint_);
  joint_.getRigidBodyA().activate();
}

bool Hinge::is_made_from(const RigidHinge& hinge, const btRigidBody& other) const {
  return &joint_.getRigidBodyB() == &other && hinge.pivot == made_from_.pivot && hinge.axis == made_from_.axis &&
         hinge.limits == made_from_.limits;
}

void Hinge::before_step(const RigidHinge& hinge) {
  require_range("a hinge's motor speed", hinge.motor_speed, -1e3, 1e3);
  require_range("a hinge's motor torque", hinge.motor_torque, 0, 1e20);
  joint_.enableAngularMotor(hinge.motor_torque > 0, hinge.motor_speed, hinge.motor_torque * tick_seconds);
  const bool has_changed = hinge.motor_speed != made_from_.motor_speed || hinge.motor_torque != made_from_.motor_torque;
  if (has_changed || (hinge.motor_speed != 0 && std::abs(hinge.angle - made_from_.angle) > 1e-5))
    joint_.getRigidBodyA().activate();
  made_from_ = hinge;
}

Wheels::Wheels(PhysicsScene& scene, btRigidBody& body, const RigidWheels& wheels, double gravity)
    : scene_(scene), body_(body), made_from_(wheels.wheels) {
  // The share of its travel by which a spring sags at rest, and of critical damping.
  constexpr double sag = 0.35;
  constexpr double damping = 0.6;
  const auto count = double(made_from_.size());
  require_range("the number of a body's wheels", count, 0, 16);
  vehicle_.setCoordinateSystem(0, 2, 1);
  for (const auto& [mount, radius, travel, steers] : made_from_) {
    require_range("the distance of a wheel", glm::length(mount), 0, 200);
    require_range("a wheel's radius", radius, 0.01, 20);
    require_range("a wheel's travel", travel, 0.1, 20);
    require_range("how far a wheel steers", steers, -1.5, 1.5);
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = gravity / (count * sag * travel);
    tuning.m_suspensionCompression = tuning.m_suspensionDamping =
        2 * damping * std::sqrt(gravity / (sag * travel)) / count;
    tuning.m_maxSuspensionTravelCm = 100 * travel;
    tuning.m_maxSuspensionForce = 5 * body.getMass() * gravity / count;
    tuning.m_frictionSlip = 2.5;
    vehicle_.addWheel(to_bullet(mount), {0, 0, -1}, {1, 0, 0}, travel, radius, tuning, steers != 0);
  }
}

void Wheels::before_step(const RigidWheels& wheels) {
  constexpr double braking = 20;
  constexpr double coasting = 1.5;
  require_range("a body's acceleration", wheels.acceleration, 0, 1e3);
  require_range("a body's top speed", wheels.top_speed, 0, 1e3);
  require_range("a body's throttle", wheels.throttle, -1, 1);
  require_range("a body's steering", wheels.steering, -1, 1);
  if (std::exchange(was_braking_, wheels.brakes) != wheels.brakes || (wheels.throttle != 0 && !wheels.brakes))
    body_.activate();
  if (!body_.isActive()) return;
  const double speed = body_.getLinearVelocity().dot(body_.getWorldTransform().getBasis().getColumn(1));
  const bool pulls =
      !wheels.brakes && wheels.throttle != 0 && speed * std::copysign(1.0, wheels.throttle) < wheels.top_speed;
  // It steers less at speed, or it would roll.
  steering_ += (wheels.steering / (1 + std::abs(speed) / 10) - steering_) * 8 * tick_seconds;
  const double share = body_.getMass() / double(made_from_.size());
  for (int i = 0; i < vehicle_.getNumWheels(); ++i) {
    vehicle_.setSteeringValue(-steering_ * made_from_[std::size_t(i)].steers, i);
    vehicle_.applyEngineForce(pulls ? share * wheels.acceleration * wheels.throttle : 0, i);
    vehicle_.setBrake(share * (wheels.brakes ? braking : coasting) * tick_seconds, i);
  }
  vehicle_.updateVehicle(tick_seconds);
}

void* Wheels::castRay(const btVector3& from, const btVector3& to, btVehicleRaycasterResult& result) {
  using namespace collides;
  const auto hit = scene_.cast_ray(from_bullet(from), from_bullet(to), ground | body | piece | shape, &body_);
  if (!hit) return nullptr;
  result.m_hitPointInWorld = to_bullet(hit->point);
  result.m_hitNormalInWorld = to_bullet(hit->normal);
  result.m_distFraction = hit->fraction;
  return hit->object;
}

}  // namespace terrella
