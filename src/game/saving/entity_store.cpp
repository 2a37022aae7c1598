#include "game/saving/entity_store.hpp"

namespace terrella {
namespace {

using StoredEntities = std::vector<StoredEntity>;

std::string index_for(std::uint64_t id) { return "home/" + std::to_string(id); }

LayerType entity_layer() {
  return {"entities", 1, [](auto bytes) { return from_bytes<StoredEntities>(bytes).has_value(); },
          std::size_t{512} << 20};
}

}  // namespace

EntityStore::EntityStore(WorldState& world) : pieces_(world.add_layer(entity_layer())), records_(world.records()) {}

std::vector<StoredEntity> EntityStore::load(const EntityHome& home) {
  if (!home.chunk) return home.record.empty() ? StoredEntities() : records_.get_as<StoredEntities>(home.record);
  const std::span piece = pieces_.get(home.chunk->key);
  std::optional<StoredEntities> entities = piece.empty() ? StoredEntities() : from_bytes<StoredEntities>(piece);
  if (!entities) throw Error(describe("entities", home.chunk->key) + " is malformed; restore the world from a backup");
  return std::move(*entities);
}

bool EntityStore::is_sound(const EntityHome& home) {
  try {
    if (home.chunk) pieces_.get(home.chunk->key);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<EntityHome> EntityStore::homes_in(const ChunkKey& area) {
  std::vector<EntityHome> homes;
  for (const auto& [key, piece] : pieces_.area(area).pieces) homes.push_back({WireKey{key}});
  return homes;
}

std::vector<EntityHome> EntityStore::placeless_homes() {
  std::vector<EntityHome> homes;
  for (std::string& name : records_.names_from("entity/")) homes.push_back({.record = std::move(name)});
  return homes;
}

EntityHome EntityStore::find(std::uint64_t id) { return records_.get_as<EntityHome>(index_for(id)); }

void EntityStore::move(const EntityHome& from, const EntityHome& to, StoredEntity entity) {
  moves_.push_back({from, to, std::move(entity)});
}

std::int64_t EntityStore::finish() {
  std::vector<Move> moves = std::exchange(moves_, {});
  std::map<ChunkKey, std::map<std::uint64_t, StoredEntity>> chunks;
  for (const Move& move : moves) {
    for (const EntityHome* home : {&move.from, &move.to}) {
      if (!home->chunk || chunks.contains(home->chunk->key)) continue;
      auto& entities = chunks[home->chunk->key];
      for (StoredEntity& entity : load(*home)) entities[entity.id] = std::move(entity);
    }
  }

  std::int64_t added = 0;
  const auto counts = [](const EntityHome& home) { return home.chunk || home.record.starts_with("entity/") ? 1 : 0; };
  for (auto& [from, to, entity] : moves) {
    added += counts(to) - counts(from);
    const std::uint64_t id = entity.id;
    if (entity.is_named) {
      Bytes index = to.is_anywhere() ? to_bytes(to) : Bytes();
      if (from != to || records_.get(index_for(id)) != index) records_.put(index_for(id), std::move(index));
    }
    if (from.chunk) chunks[from.chunk->key].erase(id);
    if (!from.record.empty()) records_.put(from.record, {});
    if (!to.record.empty()) records_.put(to.record, to_bytes(StoredEntities{entity}));
    if (to.chunk) chunks[to.chunk->key][id] = std::move(entity);
  }
  for (auto& [key, entities] : chunks) {
    StoredEntities listed;
    listed.reserve(entities.size());
    for (auto& [id, entity] : entities) listed.push_back(std::move(entity));
    pieces_.put(key, listed.empty() ? Bytes() : to_bytes(listed));
  }
  return added;
}

}  // namespace terrella
