#pragma once

#include "terrain/brush.hpp"

namespace terrella {

inline constexpr int ticks_per_second = 60;
inline constexpr double tick_seconds = 1.0 / ticks_per_second;

/// Where an entity's feet are, and which way it faces.
struct Pose {
  Vec3 position{};
  /// A level unit vector. It is carried along as the entity moves, never rebuilt from north, so poles are not special.
  Vec3 forward{};

  Vec3 up() const { return up_at(position); }
  Vec3 right() const { return glm::cross(forward, up()); }
  /// Moves, and tilts `forward` to stay level.
  void move_to(const Vec3& to);
  /// Turns to the right, in radians.
  void turn(double angle) { forward = glm::normalize(rotate(forward, up(), -angle)); }
  /// The direction of a gaze so many radians above level.
  Vec3 gaze(double pitch) const { return forward * std::cos(pitch) + up() * std::sin(pitch); }

  bool operator==(const Pose&) const = default;
};

/// The pose as of the tick before, for drawing between ticks.
struct PreviousPose {
  Pose pose;
};

/// A person on foot, as an upright capsule. Lengths are in metres.
struct Walker {
  static constexpr double radius = 0.35;
  static constexpr double height = 1.75;
  static constexpr double eye_height = 1.6;
  static constexpr double max_pitch = radians(90);

  Vec3 velocity{};
  double pitch = 0;
  double step_lag = 0;  ///< How far the eye trails below its place after a step up.
  bool flying = false;
  bool grounded = false;
  bool swimming = false;

  Vec3 eye(const Pose& pose) const { return pose.position + pose.up() * (eye_height - step_lag); }
  bool operator==(const Walker&) const = default;
};

/// What a walker is asked to do in one tick.
struct WalkerInput {
  double forward = 0;  ///< From -1 to 1.
  double right = 0;    ///< From -1 to 1.
  bool jump = false;   ///< Or rise, when swimming or flying.
  bool descend = false;
  bool sprint = false;
  // The tick that acts on these three clears them.
  double turn = 0;  ///< Radians to the right.
  double tilt = 0;  ///< Radians upward.
  bool toggle_flight = false;
};

/// What an entity digs and builds with.
struct Toolbox {
  static constexpr double reach = 48;       ///< In metres, or in cells if they are larger.
  static constexpr double max_radius = 16;  ///< In cells.

  Tool tool = Tool::build;  ///< What `ToolInput::use` does.
  Shape shape = Shape::sphere;
  Material material = Material::stone;
  double radius = 0;      ///< In metres. On hex terrain, 0 is one block.
  int cooldown = 0;       ///< Ticks until it can be used again.
  bool stroking = false;  ///< Whether it has changed anything since a button went down.
  double level = 0;       ///< The distance from the planet's centre at which this stroke began, for `flatten`.
};

struct ToolInput {
  bool dig = false;
  bool use = false;
};

/// A brush that an entity has asked for. Systems only ask; whoever owns the world decides and applies it.
struct BrushRequest {
  Brush brush;
  bool starts_stroke = true;  ///< False if it is undone along with the one before.
};

inline void Pose::move_to(const Vec3& to) {
  position = to;
  const Vec3 level = flatten(forward, up());
  forward = glm::dot(level, level) > 1e-12 ? glm::normalize(level) : LocalFrame::at(position).north;
}

}  // namespace terrella
