#pragma once

#include <algorithm>
#include <entt/entity/registry.hpp>
#include <memory>
#include <terrella/sim/rigid_bodies.hpp>

namespace terrella {

class WorldState;

/// On a FallingPiece that is yet to be set down or kept. It passes through shapes and walkers, and never floats.
struct InFlight {};

/// Moves the entities that have a RigidBody. While there are none, it costs nothing.
class RigidBodies {
 public:
  /// Both must outlive it.
  RigidBodies(WorldState& world, entt::registry& registry);
  ~RigidBodies();

  /// Returns the contacts that have begun.
  std::vector<RigidContact> tick();
  /// As of the last tick. `other` is null for the terrain.
  bool touches(entt::entity entity, entt::entity other) const {
    return std::ranges::binary_search(touching_, std::pair(entity, other));
  }
  bool touches_anything(entt::entity entity) const;

 private:
  class Stage;

  WorldState& world_;
  entt::registry& registry_;
  std::unique_ptr<Stage> stage_;
  std::vector<std::pair<entt::entity, entt::entity>> touching_;  ///< In order, and each way round.
};

}  // namespace terrella
