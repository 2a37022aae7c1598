#pragma once

#include <terrella/sim/entities.hpp>

/// \file
/// Entities that tumble, stack, float and drive. Vectors are in the entity's own axes unless they say otherwise. Each
/// component is saved with an entity that is, and RigidBody alone is replicated. No other header includes this.

namespace terrella {

/// One convex part of a RigidBody.
struct RigidPart {
  enum class Form : std::uint8_t { box, sphere, capsule, hull };

  Form form = Form::box;
  /// From the centre to each side. A sphere's radius is `size.x`. So is a capsule's, which reaches `size.z` up and
  /// down.
  Vec3 size{0.5};
  Vec3 centre{};
  glm::dquat turn{1, 0, 0, 0};
  std::vector<glm::vec3> points{};  ///< A hull is wrapped round these, up to 64, which are measured from its centre.

  bool operator==(const RigidPart&) const = default;
  void fields(auto& visit) { visit(form, size, centre, turn, points); }
};

/// With a Pose, which is its centre of mass, it falls, and collides with the terrain, other bodies, walkers and solid
/// EntityShapes. Walkers push it, and ride on it. It floats if it is lighter than the water that its parts would hold.
///
/// It may be changed, and its Pose set, at any time. A tick throws a UsageError for one that is out of range.
struct RigidBody {
  /// From 1 to 32, with at most 768 points in all, within 200 m or 200 cells, whichever is further.
  std::vector<RigidPart> parts = {{}};
  double mass = 100;  ///< In kilograms.
  double friction = 0.7;
  double bounce = 0.1;  ///< From 0 to 1.

  bool operator==(const RigidBody&) const = default;
  void fields(auto& visit) { visit(parts, mass, friction, bounce); }
};

/// How a RigidBody moves, along the world's axes. One that lacks it is given it.
struct RigidMotion {
  Vec3 velocity{};
  Vec3 spin{};  ///< In radians a second, anticlockwise about itself.
  // The next tick applies these two, and clears them.
  Vec3 force{};            ///< In newtons.
  Vec3 torque{};           ///< In newton metres.
  bool is_asleep = false;  ///< It is at rest, and costs next to nothing until something disturbs it.

  void fields(auto& visit) { visit(velocity, spin); }
};

/// Pins a RigidBody to another, or to the planet, as the two lie when it is added, so that it can only turn.
struct RigidHinge {
  entt::entity other = entt::null;
  Vec3 pivot{};
  Vec3 axis{0, 0, 1};
  /// The least and the greatest `angle`, within half a turn of 0. Without them, it goes right round.
  std::optional<std::pair<double, double>> limits{};
  double motor_speed = 0;   ///< In radians a second.
  double motor_torque = 0;  ///< The most that it spends on that, in newton metres.
  double angle = 0;         ///< Set by each tick: how far it has turned, anticlockwise about the axis.

  void fields(auto& visit) { visit(other, pivot, axis, limits, motor_speed, motor_torque, angle); }
};

/// Carries a RigidBody on sprung wheels. Whoever is AttachedTo it and steers sets the last three by their Input: the
/// keys for walking drive, and jumping brakes. That is not predicted. When they get off, the brake goes on.
struct RigidWheels {
  struct Wheel {
    Vec3 mount{};  ///< The top of its travel.
    double radius = 0.5;
    double travel = 0.5;
    double steers = 0;  ///< How far it turns to the right at full `steering`, in radians.

    bool operator==(const Wheel&) const = default;
    void fields(auto& visit) { visit(mount, radius, travel, steers); }
  };

  std::vector<Wheel> wheels;  ///< Up to 16.
  double acceleration = 8;    ///< At full throttle, in metres a second squared.
  double top_speed = 14;
  double throttle = 0;  ///< From -1 to 1.
  double steering = 0;  ///< From -1 to 1, to the right.
  bool brakes = true;

  void fields(auto& visit) { visit(wheels, acceleration, top_speed, throttle, steering, brakes); }
};

/// A RigidBody has begun to touch something: see Game::on_contact. Vectors are along the world's axes.
struct RigidContact {
  entt::entity entity = entt::null;
  entt::entity other = entt::null;  ///< Null for the terrain.
  Vec3 point{};
  Vec3 normal{};       ///< Out of the other.
  double impulse = 0;  ///< In newton seconds.
};

}  // namespace terrella
