#pragma once

#include "net/component_type.hpp"
#include "net/protocol.hpp"

namespace terrella {

/// Whether another's walker holds a tool down, since a client is not told their Input.
struct SeenAtWork {
  bool is_working = false;
};

/// Keeps a client's registry like the server's. Other entities are shown a little in the past, between two poses.
class EntityReplica {
 public:
  /// Enough to ride out two lost messages.
  static constexpr double delay_ticks = 3 * ticks_per_update;

  /// Both must outlive it.
  EntityReplica(entt::registry& registry, std::span<const ComponentType> types) : registry_(registry), types_(types) {}

  /// For another server, whose ticks are its own.
  void restart() { shown_tick_ = latest_tick_ = 0; }
  /// Makes an entity under the server's id, unless it is there. False if it cannot be.
  bool adopt(entt::entity entity);
  /// False if the update is malformed.
  bool receive(const EntityUpdate& update, entt::entity own);
  /// They must come in order of tick.
  void receive(const PoseUpdate& poses, entt::entity own);
  /// Sets the Pose of each entity in sight, but for one that the player steers, and takes it from those that no longer
  /// are.
  void advance(double seconds, entt::entity steered = entt::null);

 private:
  entt::registry& registry_;
  std::span<const ComponentType> types_;
  double shown_tick_ = 0;
  double latest_tick_ = 0;
};

}  // namespace terrella
