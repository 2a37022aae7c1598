#pragma once

#include <entt/entity/entity.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <terrella/sim/components.hpp>
#include <terrella/world/cells.hpp>

namespace terrella {

/// \file
/// The components that give an entity substance. Each is replicated with an entity that is, and saved with one that is.
/// An entity's own axes are its right, its forward and its up, from its Pose.

/// Tilts an entity out of its level Pose, to any orientation at all. Simulation::set_axes works one out.
struct PoseRotation {
  glm::dquat turn{1, 0, 0, 0};  ///< In the entity's own axes.

  /// Nose up, and then right side down, by radians.
  static PoseRotation of(double pitch, double roll);

  bool operator==(const PoseRotation&) const = default;
  void fields(auto& visit) { visit(turn); }
};

/// Where an entity is and how it lies, with its PoseRotation and what it is attached to. The three are unit vectors.
struct EntityAxes {
  Vec3 origin{};
  Vec3 right{1, 0, 0};
  Vec3 forward{0, 1, 0};
  Vec3 up{0, 0, 1};

  static EntityAxes of(const Pose& pose, const PoseRotation& rotation = {});
  Vec3 direction(const Vec3& own) const { return right * own.x + forward * own.y + up * own.z; }
  Vec3 point(const Vec3& own) const { return origin + direction(own); }
  EntityAxes turned(const PoseRotation& rotation) const;
};

/// Keeps an entity's Pose on another's, at the end of each tick and smoothly on every client. A Walker with one rides:
/// it looks about and uses its tools, but does not walk. It is removed once the parent is destroyed.
struct AttachedTo {
  entt::entity parent = entt::null;
  Vec3 offset{};       ///< In the parent's axes.
  double heading = 0;  ///< To the right of the parent's forward, in radians.
  /// Whether its Input moves the parent, which is a Walker or a vehicle of Game::add_vehicle. That is predicted.
  bool steers = false;

  bool operator==(const AttachedTo&) const = default;
  void fields(auto& visit) { visit(parent, offset, heading, steers); }
};

/// What rays and tools meet of an entity. Without one, rays meet a Walker or a Body, and tools do not.
struct EntityShape {
  Shape form = Shape::box;  ///< A cylinder stands along the entity's up. Round forms are eight-sided.
  Vec3 centre{};            ///< In the entity's axes.
  Vec3 size{0.5};           ///< From the centre to each side.
  /// Whether it stops walkers, bodies and routes. One that finds itself inside can leave.
  bool is_solid = true;

  bool operator==(const EntityShape&) const = default;
  void fields(auto& visit) { visit(form, centre, size, is_solid); }
};

/// Tells a player who aims at an entity, from near enough, what using it would do: see Game::on_use.
struct UsePrompt {
  static constexpr double default_reach = 5;

  std::string text;
  double reach = default_reach;

  void fields(auto& visit) { visit(text, reach); }
};

/// Which clips of its model an entity shows. When this names another, each client fades over to that. A clip that the
/// model lacks is its pose at rest.
struct ModelAnimation {
  std::string clip;
  float speed = 1;
  bool loops = true;  ///< If not, it stops at its end.
  /// Mixed in by a share from 0 to 1, in step with `clip`, as a run with a walk.
  std::string second_clip{};
  float blend = 0;
  float fade_seconds = 0.2F;
  std::uint8_t take = 0;  ///< Change it to play the same clip again from its start.

  void fields(auto& visit) { visit(clip, speed, loops, second_clip, blend, fade_seconds, take); }
};

/// Text that floats over an entity, for those who can see it.
struct FloatingLabel {
  std::string text;
  double height = 1;  ///< Above its Pose.
  double range = 30;

  void fields(auto& visit) { visit(text, height, range); }
};

/// A sound that goes round and round at an entity: see App::add_sound.
struct LoopingSound {
  std::string name;
  float volume = 1;
  float pitch = 1;

  void fields(auto& visit) { visit(name, volume, pitch); }
};

/// On the entity that holds a cell's data. Only Simulation::cell_entity adds it.
struct CellAnchor {
  CellAddress cell;
  Material material = Material::air;  ///< The entity lasts as long as the cell is made of this.

  void fields(auto& visit) { visit(cell, material); }
};

/// Keeps an entity from being saved, or put to sleep, whatever components it has.
struct UnsavedEntity {};

/// All that is left of a saved entity that is asleep, or of a player who is away, while a saved component names it.
struct SleepingEntity {};

/// What a ray has met: an entity, or the ground.
struct AimHit : Hit {
  entt::entity entity = entt::null;   ///< For the ground, the cell's own, if it has one.
  std::optional<CellAddress> cell{};  ///< Set for the ground.
};

}  // namespace terrella
