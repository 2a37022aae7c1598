#pragma once

#include "net/protocol.hpp"
#include "world/world_state.hpp"

namespace terrella {

/// Where an entity is stored.
struct EntityHome {
  std::optional<WireKey> chunk{};  ///< For one with a Pose.
  std::string record{};            ///< For any other: a player, or one of the world's.

  bool is_anywhere() const { return chunk || !record.empty(); }
  bool operator==(const EntityHome&) const = default;
  void fields(auto& visit) { visit(chunk, record); }
};

struct StoredEntity {
  std::uint64_t id = 0;
  /// Once a saved component has named it, its home can be looked up by its id.
  bool is_named = false;
  Bytes components;

  bool operator==(const StoredEntity&) const = default;
  void fields(auto& visit) { visit(id, is_named, components); }
};

/// Saved entities in a world's layers. Each has one home, and a change of home is in one save.
class EntityStore {
 public:
  /// The world must outlive it.
  explicit EntityStore(WorldState& world);

  static std::string record_for(std::uint64_t id) { return "entity/" + std::to_string(id); }

  std::vector<StoredEntity> load(const EntityHome& home);
  /// The homes in an area that hold any.
  std::vector<EntityHome> homes_in(const ChunkKey& area);
  /// Those of the world's own.
  std::vector<EntityHome> placeless_homes();
  /// Nowhere unless the entity is stored, and has been named.
  EntityHome find(std::uint64_t id);

  /// Either may be nowhere. It takes effect at `finish`, which throws an Error for a damaged piece, having changed
  /// nothing.
  void move(const EntityHome& from, const EntityHome& to, StoredEntity entity);
  /// Returns how many more there are, players aside.
  std::int64_t finish();
  /// Whether a home can be read.
  bool is_sound(const EntityHome& home);

 private:
  struct Move {
    EntityHome from;
    EntityHome to;
    StoredEntity entity;
  };

  PieceLayer& pieces_;
  RecordLayer& records_;
  std::vector<Move> moves_;
};

}  // namespace terrella
