#pragma once

#include <filesystem>
#include <terrella/world/world.hpp>

#include "base/stopwatch.hpp"
#include "store/saver.hpp"
#include "store/sqlite/world_file.hpp"
#include "voxel/edits/brush.hpp"
#include "voxel/terrain/terrain.hpp"
#include "world/history.hpp"
#include "world/journal.hpp"

namespace terrella {

/// How an edit came about.
struct EditSource {
  bool starts_stroke = true;     ///< False if it is undone along with its author's last, if no other came between.
  std::string author;            ///< A player on a server, for the journal; otherwise empty.
  const Brush* brush = nullptr;  ///< What the edit was resolved from, if anything.
};

/// What lies behind a World: a planet with its edits, their history and its players, saved as it goes. Used from one
/// thread.
///
/// Anything that reads the terrain throws an Error if it meets a damaged chunk, and then has changed nothing.
class WorldState {
 public:
  /// Changes are handed to the saver this often, in seconds.
  static constexpr double save_interval = 0.5;

  /// A planet that is not saved.
  explicit WorldState(const Planet& planet);
  WorldState(const std::filesystem::path& path, Access access, const GeneratorCatalogue& generators = {});
  WorldState(std::unique_ptr<WorldStore> store, Access access);
  WorldState(const WorldState&) = delete;
  WorldState& operator=(const WorldState&) = delete;
  /// Tries once to save. Call `save` first to hear of a failure.
  ~WorldState();

  static WorldState& of(World& world) { return *world.open_; }
  static World wrap(std::unique_ptr<WorldState> open) { return World(std::move(open)); }

  Terrain& terrain() { return terrain_; }
  const PlanetParts& parts() const { return terrain_.parts(); }
  const Planet& planet() const { return terrain_.planet(); }
  const Lattice& lattice() const { return terrain_.lattice(); }
  const Generator& generator() const { return terrain_.generator(); }
  /// Null if the planet is not saved.
  WorldStore* store() { return store_.get(); }
  /// The edits in effect: undoing one lowers it.
  std::int64_t edit_count() const { return history_.state().edits; }

  /// Counts as an edit even if it changes nothing, so that scripts can count on `undo`. Throws an Error if the world
  /// was opened only to be read.
  void apply(const Edit& edit, const EditSource& source = {});
  Tally apply(const Brush& brush);
  /// False if there is nothing to undo or redo.
  bool undo();
  bool redo();

  /// Replaces entries of the journal, by their ids, in the same save as the edits so far.
  void rewrite_journal(std::vector<JournalEntry> entries);
  /// As World's.
  void set_checkpoint() { checkpoint_.emplace(); }
  void restore_checkpoint();
  /// For a client's copy of a server's world, which only its TerrainReplica may change.
  void forbid_edits() { is_copy_ = true; }
  /// The listener hears of each change to the terrain, just after it. The brush may be null.
  void listen(std::function<void(const Edit&, const Brush*)> listener) { listener_ = std::move(listener); }

  /// As Palette::define, and saved.
  void define_material(Material material, const MaterialInfo& info);
  /// Above 0, and changes whenever the palette does.
  std::uint64_t palette_revision() const { return palette_revision_; }
  /// Saves a line of text under a name, or removes it if it is empty. WorldStore::load_notes reads them.
  void note(const std::string& name, std::string text);
  std::optional<PlayerRecord> player(const std::string& name);
  void remember(const PlayerRecord& player);

  /// Call often. Hands changes to the saver every `interval` seconds, and drops from memory what it has saved. Never
  /// waits.
  void update(double interval = save_interval);
  /// Waits until everything is durable. Throws an Error if that fails; the changes are kept, and tried again.
  void save();
  /// For a long pass over the terrain: once much is in memory, drops what can be read or made again.
  void trim_memory();
  Saver::Status save_status() const { return saver_ ? saver_->status() : Saver::Status(); }

 private:
  WorldState(std::unique_ptr<WorldStore>&& store, const Planet& planet, const EditTotals& state, Access access);
  void change_terrain(const Edit& edit, const Brush* brush = nullptr);
  void submit();
  void forget_saved(std::uint64_t batch);

  std::unique_ptr<WorldStore> store_;
  Terrain terrain_;
  History history_;
  Journal journal_;
  std::optional<std::map<ChunkKey, Chunk>> checkpoint_;  ///< Of the chunks changed since.
  bool is_copy_ = false;
  std::string last_author_;
  std::function<void(const Edit&, const Brush*)> listener_;
  std::map<std::string, PlayerRecord> players_;
  SaveBatch unsaved_;
  std::uint64_t palette_revision_ = 1;
  bool changed_ = false;
  std::uint64_t batches_ = 0;
  std::size_t records_after_trimming_ = 0;
  Stopwatch since_submit_;
  bool has_forgotten_ = false;  ///< What was saved, since the last update that submitted.
  std::optional<Saver> saver_;
};

/// Reads all of a world, and works its hash out again from its cells. Returns a line for each fault.
std::vector<std::string> check_world(WorldState& world, std::size_t& chunks_checked);

}  // namespace terrella
