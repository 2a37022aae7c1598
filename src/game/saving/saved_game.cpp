#include "game/saving/saved_game.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace terrella {

void SavedGame::require_fit(const Rules& rules, WorldState& world) {
  if (!rules.saves_anything()) return;
  if (world.autosave().is_gathering()) throw UsageError("another game is running on this world");
  const auto record = world.records().get_as<GameRecord>(GameRecord::record_name);
  if (record.owner != rules.name) {
    if (record.last_id == 0) return;
    throw Error(
        fmt::format("the world holds a game of '{}', not of '{}'; open it with that", record.owner, rules.name));
  }
  for (const auto& [name, version] : record.types) {
    const auto found = std::ranges::find(rules.saved, name, &SavedType::name);
    if (found == rules.saved.end() || found->version >= version) continue;
    throw Error(fmt::format("the world's '{}' is from a newer '{}' (version {}, not {}); upgrade to open it", name,
                            rules.name, version, found->version));
  }
}

std::unique_ptr<EntityKeeper> SavedGame::make_keeper(SimulationState& state, GameRecord& record) {
  const Rules& rules = state.rules();
  if (record.owner.empty()) record.owner = rules.name;
  if (!rules.saves_anything()) return nullptr;
  if (std::exchange(record.owner, rules.name) != rules.name) record.types.clear();
  return std::make_unique<EntityKeeper>(state, record);
}

SavedGame::SavedGame(SimulationState& state)
    : state_(state),
      world_(state.world_state()),
      stored_(world_.records().get_as<GameRecord>(GameRecord::record_name)),
      record_(stored_),
      clock_(world_.records().get_as<ClockRecord>(ClockRecord::record_name)),
      stored_clock_(clock_),
      stored_edits_(state.terrain().edit_hash()),
      // A world from before there were such records has been played if it remembers a player.
      is_new_world_(stored_.played.empty() ? world_.store() == nullptr || !world_.store()->has_players()
                                           : !stored_.played.contains(state.rules().name)),
      keeper_(make_keeper(state, record_)),
      cells_(state, keeper_.get()),
      is_gathering_(!world_.autosave().is_gathering() && world_.mode() == Backing::Mode::writable) {
  if (is_gathering_)
    world_.autosave().gather_with([this](bool is_awaited) {
      if (keeper_ && (stage_ == Stage::starting || (stage_ == Stage::ticking && !is_awaited))) return false;
      gather(is_awaited);
      return true;
    });
}

SavedGame::~SavedGame() {
  if (is_gathering_) world_.autosave().gather_with({});
}

void SavedGame::note_started() {
  stage_ = Stage::between_ticks;
  record_.played.insert(state_.rules().name);
  // Servers start one at a time, so no other is given these.
  constexpr std::uint64_t ids_for_each = std::uint64_t{1} << 32;
  if (keeper_ && world_.is_shared()) {
    last_own_id_ = record_.last_id + ids_for_each;
    save_record();
  }
  if (is_gathering_) gather(true);
}

void SavedGame::save_record() {
  const std::int64_t added = record_.entities - stored_.entities;
  stored_ = record_;
  world_.records().update(GameRecord::record_name, [own = record_, added, last = last_own_id_](const Bytes& bytes) {
    const GameRecord was = from_bytes<GameRecord>(bytes).value_or(GameRecord());
    GameRecord merged = own;
    merged.played.insert(was.played.begin(), was.played.end());
    if (was.owner == own.owner && was.types.size() > own.types.size()) merged.types = was.types;
    merged.last_id = std::max({was.last_id, own.last_id, last});
    merged.entities = was.entities + added;
    return to_bytes(merged);
  });
}

void SavedGame::gather(bool is_awaited) {
  cells_.settle();
  bool has_changed = keeper_ && keeper_->commit();
  if (record_ != stored_) save_record();

  // While nothing else happens, the time is saved only every few seconds.
  constexpr std::uint64_t idle_ticks = 4 * ticks_per_second;
  has_changed =
      std::exchange(stored_edits_, state_.terrain().edit_hash()) != state_.terrain().edit_hash() || has_changed;
  const ClockRecord now = {state_.age(), state_.sun_longitude};
  const bool has_jumped =
      std::abs(std::remainder(state_.sun_longitude - stored_clock_.sun_longitude.value_or(0), 360)) > 5;
  if (now != stored_clock_ &&
      (is_awaited || has_changed || has_jumped || now.ticks >= stored_clock_.ticks + idle_ticks))
    world_.records().put(ClockRecord::record_name, to_bytes(stored_clock_ = now));
}

void SavedGame::finish() noexcept {
  if (keeper_ && is_gathering_ && stage_ != Stage::between_ticks) return world_.autosave().abandon();
  try {
    if (is_gathering_) gather(true);
  } catch (const std::exception& failure) {
    world_.autosave().abandon();
    std::fputs(("the game's latest changes could not be saved: " + printable(failure.what()) + "\n").c_str(), stderr);
  }
}

void SavedGame::wake_around(entt::entity player) {
  const auto* pose = state_.registry().try_get<Pose>(player);
  if (!keeper_ || pose == nullptr) return;
  keeper_->wake_around("player " + std::to_string(entt::to_integral(player)),
                       {pose->position, AwakeAreas::range * state_.terrain().lattice().cell_size()}, false);
}

void SavedGame::wake_and_sleep() {
  if (keeper_) {
    const auto view = state_.registry().view<Player>();
    // Game::on_wake may add and remove both.
    for (const entt::entity player : std::vector(view.begin(), view.end())) {
      if (state_.registry().valid(player)) wake_around(player);
    }
    for (const auto& [name, sphere] : std::map(state_.kept_places)) keeper_->wake_around("place " + name, sphere);
  }
  cells_.settle();
  shared_.tell_outcomes();
  if (keeper_ && state_.ticks() % ticks_per_second == ticks_per_second - 1) keeper_->put_far_to_sleep();
}

}  // namespace terrella
