#pragma once

#include "game/saving/awake_areas.hpp"
#include "game/saving/entity_codec.hpp"
#include "game/saving/entity_store.hpp"
#include "game/simulation_state.hpp"

namespace terrella {

/// Keeps the entities in the registry and those in the EntityStore in step.
///
/// An entity that is awake is a copy of the stored one, which stays where it is until `commit` replaces it. So whatever
/// fails, and whenever the process ends, each is stored once.
class EntityKeeper final : EntityCodec::Identities {
 public:
  /// Both must outlive it.
  EntityKeeper(SimulationState& state, GameRecord& record);
  EntityKeeper(const EntityKeeper&) = delete;
  EntityKeeper& operator=(const EntityKeeper&) = delete;

  EntityCodec& codec() { return codec_; }
  /// Stores every change. Returns whether there were any.
  bool commit();

  // Each of these wakes all that it can, and then throws the first failure, of decoding or of Game::on_wake.
  void wake_placeless();
  /// Unless it `may_wait` for a remote store, land that is not at hand is left for a later call.
  void wake_around(const std::string& viewer, const Sphere& sphere, bool may_wait = true);
  /// Unless its area is awake.
  void wake_chunk(const ChunkKey& key);
  bool wake_entity(entt::entity entity);
  /// Those that are near no viewer that has looked since the last call.
  void put_far_to_sleep();
  /// Those whose land is no longer this server's. They must have been committed.
  void follow_territory();

  /// How an entity is known in every session and on every server; 0 if it is not saved. And back, or null.
  std::uint64_t id_of(entt::entity entity) override;
  entt::entity entity_with(std::uint64_t id) override;

  /// An entity for a player who is arriving: the one that saved components name, if any do.
  entt::entity make_player(const std::string& record);
  /// From now on the player is saved under that record. Returns whether it held anything. It does nothing if a player
  /// who is still there has it, unless `takes_over`; then that one loses what is saved.
  bool restore_player(entt::entity player, const std::string& record, bool takes_over);
  /// Saves and destroys a player.
  void dismiss_player(entt::entity player);

 private:
  struct Lasting {
    StoredEntity stored;  ///< As it was last stored. A sleeping one has only its id.
    EntityHome home{};
    std::string player_record{};
    bool is_named = false;
    std::uint64_t last_named = 0;  ///< By which commit.
  };

  bool may_change(const EntityHome& home) const { return !home.chunk || state_.world_state().holds(home.chunk->key); }
  bool has_any() const { return record_.entities > 0 || state_.world_state().is_shared(); }
  void note_destroyed(entt::registry& registry, entt::entity entity);
  void remove_destroyed();
  Lasting& adopt(entt::entity entity, std::uint64_t id);
  std::optional<ChunkKey> chunk_of(entt::entity entity) const;
  EntityHome home_for(entt::entity entity, const Lasting& lasting);
  void wake(const std::vector<EntityHome>& homes);
  /// Takes it out of the registry, and leaves the store as it is.
  void put_to_sleep(entt::entity entity);
  void forget(entt::entity entity);
  void pass_identity(entt::entity from, entt::entity to);

  SimulationState& state_;
  entt::registry& registry_;
  GameRecord& record_;
  EntityStore store_;
  EntityCodec codec_;
  AwakeAreas areas_;
  absl::flat_hash_map<std::uint64_t, entt::entity> by_id_;
  std::vector<Lasting> destroyed_;
  entt::scoped_connection on_destroyed_;
  std::uint64_t commits_ = 1;
  bool is_writable_;
};

}  // namespace terrella
