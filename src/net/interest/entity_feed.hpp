#pragma once

#include <absl/container/flat_hash_map.h>

#include <entt/entity/entity.hpp>

#include "net/component_type.hpp"
#include "net/protocol.hpp"

namespace terrella {

/// The replicated entities as they are now, serialised once for all clients.
class EntitySnapshot {
 public:
  struct Entry {
    entt::entity entity = entt::null;
    std::uint64_t version = 0;  ///< Changes with the components, and is never that of another entity.
    ComponentBytes components;
    bool is_player = false;
    std::uint64_t moved_at = 0;
    bool is_lively = false;  ///< It is a player, or has moved or turned in the last second.
    EntityPose pose;         ///< But for its offset.
  };

  /// Throws a UsageError if an entity's components are too large, or cannot be sent.
  void take(const entt::registry& registry, std::span<const ComponentType> types, std::uint64_t tick);
  /// Indexed by entt::to_entity, with null entities between.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Indexed alike. They are apart from the entries because every client looks through them all.
  const std::vector<std::optional<Vec3>>& positions() const { return positions_; }
  /// Changes whenever what a client should know of the entities may have.
  std::uint64_t revision() const { return revision_; }

 private:
  std::vector<Entry> entries_;
  std::vector<std::optional<Vec3>> positions_;
  std::uint64_t revision_ = 0;
};

/// Decides what one client is told of the entities.
class EntityFeed {
 public:
  /// What has changed among all players, entities that have no place, and those within `range` of the eye.
  std::optional<EntityUpdate> take_update(const EntitySnapshot& snapshot, const Vec3& eye, double range);
  /// Where the other entities in range are. In a crowd, the nearest that are moving always go, and the rest take turns.
  std::vector<EntityPose> poses(const EntitySnapshot& snapshot, entt::entity own, const Vec3& eye, double range);

 private:
  struct Known {
    entt::entity entity = entt::null;
    std::uint64_t version = 0;
  };

  std::vector<Known> known_;    ///< Indexed as the snapshot is.
  std::uint64_t revision_ = 0;  ///< Of the snapshot that it last heard all of.
  std::size_t turn_ = 0;
};

}  // namespace terrella
