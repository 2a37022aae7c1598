#pragma once

#include "game/saving/cell_data.hpp"
#include "game/saving/shared_values.hpp"

namespace terrella {

/// All that a game keeps in its world: its name, the time, its entities and its cells' data. It hands them to the world
/// just before each save, so that they are in the same transaction as the terrain.
class SavedGame {
 public:
  /// A game that saves anything is saved only between ticks, unless it asks for a save within one.
  enum class Stage : std::uint8_t { between_ticks, starting, ticking, tick_has_failed };

  /// Call before anything in the world is changed. Throws an Error if it holds another game's data, or a newer
  /// version's.
  static void require_fit(const Rules& rules, WorldState& world);
  /// The state must outlive it.
  explicit SavedGame(SimulationState& state);
  SavedGame(const SavedGame&) = delete;
  SavedGame& operator=(const SavedGame&) = delete;
  ~SavedGame();

  bool is_new_world() const { return is_new_world_; }
  const ClockRecord& clock_at_start() const { return clock_; }
  CellData& cells() { return cells_; }
  SharedValues& shared() { return shared_; }
  /// Null if the game saves nothing.
  EntityKeeper* keeper() { return keeper_.get(); }

  void enter(Stage stage) { stage_ = stage; }
  /// Call once Game::on_start has run.
  void note_started();
  /// Call before each tick's systems.
  void wake_and_sleep();
  void wake_around(entt::entity player);
  /// Hands over what there is for the last time. If the start or the last tick was cut short, the world stays as it was
  /// last saved. So it does if this fails, which it says on standard error.
  void finish() noexcept;

 private:
  static std::unique_ptr<EntityKeeper> make_keeper(SimulationState& state, GameRecord& record);
  void gather(bool is_awaited);
  void save_record();

  SimulationState& state_;
  WorldState& world_;
  GameRecord stored_;
  GameRecord record_;
  const ClockRecord clock_;
  ClockRecord stored_clock_;
  std::uint64_t stored_edits_;
  bool is_new_world_;
  std::unique_ptr<EntityKeeper> keeper_;
  CellData cells_;
  SharedValues shared_{state_};
  std::uint64_t last_own_id_ = 0;  ///< In a fleet, of the range that this server gives out.
  Stage stage_ = Stage::between_ticks;
  bool is_gathering_ = false;  ///< It is the one that the world asks.
};

}  // namespace terrella
