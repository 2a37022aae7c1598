#include "game/saving/entity_keeper.hpp"

#include "sim/attachments.hpp"
#include "world/cells/box_cells.hpp"
#include "world/nodes_near.hpp"

namespace terrella {

EntityKeeper::EntityKeeper(SimulationState& state, GameRecord& record)
    : state_(state),
      registry_(state.registry()),
      record_(record),
      store_(state.world_state()),
      codec_(state.rules(), registry_, state.terrain().palette(), record, *this),
      areas_(state.terrain().lattice()),
      on_destroyed_(registry_.on_destroy<Lasting>().connect<&EntityKeeper::note_destroyed>(*this)),
      is_writable_(state.world_state().mode() == Backing::Mode::writable) {}

EntityKeeper::Lasting& EntityKeeper::adopt(entt::entity entity, std::uint64_t id) {
  by_id_[id] = entity;
  return registry_.emplace<Lasting>(entity, StoredEntity{id});
}

void EntityKeeper::note_destroyed(entt::registry& /*registry*/, entt::entity entity) {
  auto& lasting = registry_.get<Lasting>(entity);
  if (by_id_.erase(lasting.stored.id) > 0) destroyed_.push_back(std::move(lasting));
}

void EntityKeeper::forget(entt::entity entity) {
  by_id_.erase(registry_.get<Lasting>(entity).stored.id);
  registry_.remove<Lasting>(entity);
}

// This comes before anything is read from the store, or it would come back to life.
void EntityKeeper::remove_destroyed() {
  if (!is_writable_) destroyed_.clear();
  if (destroyed_.empty()) return;
  for (const Lasting& gone : destroyed_) {
    const EntityHome home = gone.home.is_anywhere() || !gone.is_named ? gone.home : store_.find(gone.stored.id);
    // A player who is away keeps what they had, whatever the game does to what stands in for them.
    if (may_change(home) && (!home.record.starts_with("player/") || !gone.player_record.empty()))
      store_.move(home, {}, {gone.stored.id, gone.is_named});
  }
  destroyed_.clear();
  record_.entities += store_.finish();
}

std::uint64_t EntityKeeper::id_of(entt::entity entity) {
  auto* lasting = registry_.valid(entity) ? registry_.try_get<Lasting>(entity) : nullptr;
  if (lasting == nullptr) return 0;
  lasting->is_named = true;
  lasting->last_named = commits_;
  return lasting->stored.id;
}

entt::entity EntityKeeper::entity_with(std::uint64_t id) {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  remove_destroyed();
  if (id == 0 || !store_.find(id).is_anywhere()) return entt::null;
  const entt::entity entity = registry_.create();
  adopt(entity, id).is_named = true;
  registry_.emplace<SleepingEntity>(entity);
  return entity;
}

// A cell's entity belongs with its cell, wherever the game has put its Pose.
std::optional<ChunkKey> EntityKeeper::chunk_of(entt::entity entity) const {
  const entt::entity root = registry_.all_of<CellAnchor>(entity) ? entity : root_of(registry_, entity);
  const auto [anchor, pose] = registry_.try_get<CellAnchor, Pose>(root);
  if (anchor == nullptr && pose == nullptr) return std::nullopt;
  const Lattice& lattice = state_.terrain().lattice();
  return nearest_chunk(lattice, anchor != nullptr ? lattice.centre(cell_of(anchor->cell)) : pose->position);
}

EntityHome EntityKeeper::home_for(entt::entity entity, const Lasting& lasting) {
  if (!lasting.player_record.empty()) return {.record = lasting.player_record};
  const std::optional<ChunkKey> chunk = chunk_of(entity);
  if (!chunk && state_.world_state().is_shared())
    throw UsageError("in a fleet, a saved entity needs a Pose; share what is the whole world's");
  if (!chunk) return {.record = EntityStore::record_for(lasting.stored.id)};
  EntityHome home = {WireKey{*chunk}};
  // One that has strayed from this server's land is stored where it last was on it.
  if (!may_change(home)) return lasting.home;
  // Damage to one place must not stop the whole world from being saved.
  if (home == lasting.home || store_.is_sound(home)) return home;
  return lasting.home.is_anywhere() ? lasting.home : EntityHome{.record = EntityStore::record_for(lasting.stored.id)};
}

bool EntityKeeper::commit() {
  if (!is_writable_) return false;
  ++commits_;
  const auto is_exempt = [this](entt::entity entity) { return registry_.any_of<Player, UnsavedEntity>(entity); };
  codec_.for_each_worth_saving([&](entt::entity entity) {
    if (!registry_.all_of<Lasting>(entity) && !is_exempt(entity)) adopt(entity, ++record_.last_id);
  });
  const auto awake = registry_.view<Lasting>(entt::exclude<SleepingEntity>);
  for (const auto [entity, lasting] : awake.each()) {
    if (lasting.player_record.empty() && (is_exempt(entity) || !codec_.is_worth_saving(entity)))
      registry_.remove<Lasting>(entity);
  }
  bool has_changed = !destroyed_.empty();
  remove_destroyed();

  // Only once all are encoded is it known which are named.
  std::vector<std::pair<entt::entity, Bytes>> encoded;
  for (const auto [entity, lasting] : awake.each())
    encoded.emplace_back(entity, codec_.encode(entity, !lasting.player_record.empty()));
  std::vector<std::tuple<Lasting*, EntityHome, StoredEntity>> changed;
  for (auto& [entity, bytes] : encoded) {
    auto& lasting = registry_.get<Lasting>(entity);
    StoredEntity now = {lasting.stored.id, lasting.is_named, std::move(bytes)};
    EntityHome home = home_for(entity, lasting);
    if (home.is_anywhere() && (now != lasting.stored || home != lasting.home))
      changed.emplace_back(&lasting, std::move(home), std::move(now));
  }
  for (const auto& [lasting, home, now] : changed) store_.move(lasting->home, home, now);
  record_.entities += store_.finish();
  for (auto& [lasting, home, now] : changed)
    std::tie(lasting->home, lasting->stored) = std::pair(std::move(home), std::move(now));
  has_changed = has_changed || !changed.empty();

  for (const auto [entity, lasting] : registry_.view<Lasting, SleepingEntity>().each()) {
    if (lasting.last_named == commits_ || registry_.all_of<Player>(entity)) continue;
    forget(entity);
    registry_.destroy(entity);
  }
  return has_changed;
}

void EntityKeeper::put_to_sleep(entt::entity entity) {
  const Lasting lasting = registry_.get<Lasting>(entity);
  forget(entity);
  if (!lasting.is_named) {
    registry_.destroy(entity);
    return;
  }
  std::vector<entt::sparse_set*> storages;
  for (const auto [id, storage] : registry_.storage()) storages.push_back(&storage);
  for (entt::sparse_set* storage : storages) storage->remove(entity);
  adopt(entity, lasting.stored.id).is_named = true;
  registry_.emplace<SleepingEntity>(entity);
}

void EntityKeeper::put_far_to_sleep() {
  areas_.let_the_rest_sleep();
  if (!is_writable_) return;
  const auto is_far = [this](entt::entity entity) {
    const std::optional<ChunkKey> chunk = chunk_of(entity);
    return chunk && !registry_.any_of<Player, UnsavedEntity>(entity) &&
           !registry_.all_of<Player>(root_of(registry_, entity)) && !areas_.holds(*chunk);
  };
  std::vector<entt::entity> far;
  codec_.for_each_worth_saving([&](entt::entity entity) {
    if (is_far(entity)) far.push_back(entity);
  });
  if (far.empty()) return;
  commit();
  for (const entt::entity entity : far) {
    const auto* lasting = registry_.valid(entity) ? registry_.try_get<Lasting>(entity) : nullptr;
    if (lasting != nullptr && lasting->home.chunk && !areas_.holds(lasting->home.chunk->key)) put_to_sleep(entity);
  }
}

void EntityKeeper::follow_territory() {
  areas_.keep_only([this](const ChunkKey& area) { return state_.world_state().holds(area); });
  std::vector<entt::entity> lost;
  for (const auto [entity, lasting] : registry_.view<Lasting>(entt::exclude<SleepingEntity>).each()) {
    if (!may_change(lasting.home)) lost.push_back(entity);
  }
  for (const entt::entity entity : lost) put_to_sleep(entity);
}

// In a fleet, every server would have a copy of each.
void EntityKeeper::wake_placeless() {
  if (!state_.world_state().is_shared()) wake(store_.placeless_homes());
}

void EntityKeeper::wake(const std::vector<EntityHome>& homes) {
  remove_destroyed();
  std::exception_ptr failure;
  const auto attempt = [&failure](const auto& work) {
    try {
      work();
      return true;
    } catch (...) {
      if (!failure) failure = std::current_exception();
      return false;
    }
  };
  std::vector<entt::entity> woken;
  for (const EntityHome& home : homes) {
    std::vector<StoredEntity> entities;
    if (may_change(home)) attempt([&] { entities = store_.load(home); });
    for (StoredEntity& stored : entities) {
      const auto known = by_id_.find(stored.id);
      if (known != by_id_.end() && !registry_.all_of<SleepingEntity>(known->second)) continue;
      const entt::entity entity = known != by_id_.end() ? known->second : registry_.create();
      if (known == by_id_.end()) adopt(entity, stored.id);
      registry_.remove<SleepingEntity>(entity);
      registry_.get<Lasting>(entity) = {stored, home, "", stored.is_named};
      attempt([&] { codec_.decode(entity, stored.components); }) ? woken.push_back(entity) : put_to_sleep(entity);
    }
  }
  for (const entt::entity entity : woken) {
    for (const auto& handler : state_.rules().on_wake) {
      if (registry_.valid(entity)) attempt([&] { handler(state_.simulation(), entity); });
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void EntityKeeper::wake_around(const std::string& viewer, const Sphere& sphere, bool may_wait) {
  const auto may_wake = [&](const ChunkKey& area) {
    return state_.world_state().holds(area) && (may_wait || state_.terrain().edits().is_at_hand(area));
  };
  std::vector<EntityHome> homes;
  std::exception_ptr damage;
  for (const ChunkKey& area : areas_.look_from(viewer, sphere, may_wake)) {
    try {
      if (has_any()) std::ranges::move(store_.homes_in(area), std::back_inserter(homes));
    } catch (const Error&) {
      damage = std::current_exception();
    }
  }
  if (!homes.empty()) wake(homes);
  if (damage) std::rethrow_exception(damage);
}

void EntityKeeper::wake_chunk(const ChunkKey& key) {
  if (has_any() && !areas_.holds(key)) wake({{WireKey{key}}});
}

bool EntityKeeper::wake_entity(entt::entity entity) {
  if (!registry_.all_of<SleepingEntity, Lasting>(entity)) return true;
  remove_destroyed();
  if (const EntityHome home = store_.find(registry_.get<Lasting>(entity).stored.id); home.chunk) wake({home});
  return registry_.valid(entity) && !registry_.all_of<SleepingEntity>(entity);
}

entt::entity EntityKeeper::make_player(const std::string& record) {
  remove_destroyed();
  const std::vector<StoredEntity> stored = store_.load({.record = record});
  const entt::entity known = stored.empty() ? entt::null : entity_with(stored[0].id);
  // It stays marked as asleep until it is restored, so that a save meanwhile keeps the names and not the player.
  return known != entt::null && registry_.all_of<SleepingEntity>(known) ? known : registry_.create();
}

// Whatever named the one goes on to name the other.
void EntityKeeper::pass_identity(entt::entity from, entt::entity to) {
  std::vector<std::pair<entt::entity, Bytes>> naming;
  auto& passed = registry_.get<Lasting>(from);
  const std::uint64_t id = passed.stored.id;
  for (const auto [entity, lasting] : registry_.view<Lasting>(entt::exclude<SleepingEntity>).each()) {
    if (entity == from || !passed.is_named) continue;
    passed.last_named = 0;
    Bytes bytes = codec_.encode(entity, !lasting.player_record.empty());
    if (passed.last_named != 0) naming.emplace_back(entity, std::move(bytes));
  }
  forget(from);
  adopt(to, id);
  for (const auto& [entity, bytes] : naming) codec_.decode(entity, bytes);
  if (registry_.all_of<SleepingEntity>(from)) registry_.destroy(from);
}

bool EntityKeeper::restore_player(entt::entity player, const std::string& record, bool takes_over) {
  for (const auto [other, lasting] : registry_.view<Lasting>().each()) {
    if (lasting.player_record != record) continue;
    if (!takes_over) return false;
    commit();
    pass_identity(other, player);
    for (const SavedType& type : std::span(state_.rules().saved).subspan(state_.rules().first_own_saved)) {
      if (entt::sparse_set* storage = registry_.storage(type.id)) storage->remove(other);
    }
    break;
  }
  const EntityHome home = {.record = record};
  const std::vector<StoredEntity> stored = store_.load(home);
  if (stored.empty()) {
    adopt(player, ++record_.last_id).player_record = record;
    return false;
  }
  if (const auto known = by_id_.find(stored[0].id); known == by_id_.end()) {
    adopt(player, stored[0].id);
  } else if (known->second != player) {
    pass_identity(known->second, player);
  }
  registry_.get<Lasting>(player).is_named = stored[0].is_named;
  registry_.emplace_or_replace<SleepingEntity>(player);
  codec_.decode(player, stored[0].components);
  registry_.remove<SleepingEntity>(player);
  registry_.get<Lasting>(player) = {stored[0], home, record, stored[0].is_named};
  return true;
}

void EntityKeeper::dismiss_player(entt::entity player) {
  commit();
  if (!registry_.valid(player)) return;
  if (registry_.all_of<Lasting>(player)) return put_to_sleep(player);
  registry_.destroy(player);
}

}  // namespace terrella
