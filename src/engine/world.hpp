#pragma once

#include <filesystem>

#include "core/stopwatch.hpp"
#include "engine/history.hpp"
#include "storage/saver.hpp"
#include "storage/world_file.hpp"
#include "terrain/brush.hpp"
#include "terrain/terrain.hpp"

namespace terrella {

/// A planet with its edits, their history and its players, saved as it goes. Used from one thread.
///
/// Anything that reads the terrain throws an Error if it meets a damaged chunk, and then has changed nothing.
class World {
 public:
  /// Changes are handed to the saver this often, in seconds.
  static constexpr double save_interval = 0.5;

  /// A planet that is not saved.
  explicit World(const Planet& planet);
  World(const std::filesystem::path& path, Access access);
  World(std::unique_ptr<WorldStore> store, Access access);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// Tries once to save. Call `save` first to hear of a failure.
  ~World();

  Terrain& terrain() { return terrain_; }
  const TerrainKind& kind() const { return terrain_.kind(); }
  /// Null if the planet is not saved.
  WorldStore* store() { return store_.get(); }
  /// The edits in effect: undoing one lowers it.
  std::int64_t edit_count() const { return history_.state().edits; }

  /// Counts as an edit even if it changes nothing, so that scripts can count on `undo`. An edit that does not start a
  /// stroke is undone along with the one before. Throws an Error if the world was opened only to be read.
  void apply(const Edit& edit, bool starts_stroke = true);
  Tally apply(const Brush& brush);
  /// False if there is nothing to undo or redo.
  bool undo();
  bool redo();

  std::optional<PlayerRecord> player(const std::string& name);
  void remember(const PlayerRecord& player);

  /// Call often. Hands changes to the saver every `interval` seconds, and drops from memory what it has saved. Never
  /// waits.
  void update(double interval = save_interval);
  /// Waits until everything is durable. Throws an Error if that fails; the changes are kept, and tried again.
  void save();
  Saver::Status save_status() const { return saver_ ? saver_->status() : Saver::Status(); }

 private:
  World(std::unique_ptr<WorldStore>&& store, const Planet& planet, const WorldState& state, Access access);
  void change_terrain(const Edit& edit);
  void submit();
  void forget_saved(std::uint64_t batch);

  std::unique_ptr<WorldStore> store_;
  Terrain terrain_;
  History history_;
  std::map<std::string, PlayerRecord> players_;
  SaveBatch unsaved_;
  bool changed_ = false;
  std::uint64_t batches_ = 0;
  Stopwatch since_submit_;
  std::optional<Saver> saver_;
};

/// Reads all of a world, and works its hash out again from its cells. Returns a line for each fault.
std::vector<std::string> check_world(World& world, std::size_t& chunks_checked);

}  // namespace terrella
