#pragma once

#include "voxel/edits/brush.hpp"
#include "voxel/terrain/terrain.hpp"
#include "world/layers/history.hpp"
#include "world/layers/journal.hpp"

namespace terrella {

/// How an edit came about.
struct EditSource {
  enum class Direction : std::uint8_t { fresh, undoing, redoing };

  bool starts_stroke = true;     ///< False if it is undone along with its author's last, if no other came between.
  std::string author{};          ///< A player on a server, for the journal; otherwise empty.
  const Brush* brush = nullptr;  ///< What the edit was resolved from, if anything.
  bool by_player = false;        ///< With their own tool or undo.
  std::optional<std::int64_t> takes_back{};  ///< Set if it undoes all players' strokes from this number on.
  std::optional<std::size_t> predictor{};    ///< The number of the client that is showing it already.
  Direction direction = Direction::fresh;    ///< A rollback counts as undoing.
};

/// A world's first layer: its terrain, with the history of its strokes. Every change to the terrain comes through here.
///
/// Each member that changes it throws an Error if the world may not be changed or if it meets a damaged chunk, and has
/// then changed nothing.
class GroundLayer final : public Layer {
 public:
  /// Hears of each change to the terrain, just after it.
  using Listener = std::function<void(const Edit&, const EditSource&)>;

  /// The backing and the journal must outlive it.
  GroundLayer(const Backing& backing, const Planet& planet, Journal& journal);

  Terrain& terrain() { return terrain_; }
  const Terrain& terrain() const { return terrain_; }
  History& history() { return history_; }
  /// The strokes in effect: undoing one lowers it.
  std::int64_t edit_count() const { return history_.totals().edits; }
  /// What that was when a batch was taken, for the latest that is durable.
  std::int64_t edit_count_at(std::uint64_t batch) const;

  /// Makes an edit as a stroke, and returns the stroke's number. It counts even if it changes nothing, so that scripts
  /// can count on `undo`.
  std::int64_t apply(const Edit& edit, const EditSource& source = {});
  Tally apply(const Brush& brush);
  /// Makes an edit that is no one's stroke. It is saved and replicated, and the history knows nothing of it.
  void write(const Edit& edit, const EditSource& source = {});
  /// These leave alone the cells that have been written since. False if there is nothing to undo or redo, as in a
  /// fleet.
  bool undo();
  bool redo();

  /// As World's.
  void set_checkpoint() { checkpoint_.emplace(); }
  void restore_checkpoint();

  /// Until the result is dropped.
  [[nodiscard]] std::shared_ptr<const Listener> listen(Listener listener);
  /// While a game runs, a stroke that is no player's is the game's own, and players' undo passes over it.
  void begin_game() { ++games_; }
  void end_game() { --games_; }
  bool has_game() const { return games_ > 0; }

  /// Counts what other servers have added to the hash.
  void add_others_edits(std::uint64_t hash);

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;
  void forget_saved(std::uint64_t number) override;
  std::uint64_t hash() const override { return terrain_.edit_hash(); }
  void check(WorldStore& store, WorldCheck& found) const override;

 private:
  GroundLayer(const Backing& backing, const Planet& planet, Journal& journal, const EditTotals& totals);

  const Backing& backing_;
  Journal& journal_;
  Terrain terrain_;
  History history_;
  std::optional<std::map<ChunkKey, Chunk>> checkpoint_;  ///< Of the chunks changed since.
  std::vector<std::weak_ptr<const Listener>> listeners_;
  std::string last_author_;
  int games_ = 0;
  bool has_changed_ = false;
  std::map<std::uint64_t, std::int64_t> edit_counts_;  ///< By batch.
  // In a fleet.
  std::int64_t first_edits_;  ///< The stored history ends there.
  EditTotals merged_;         ///< As much of the totals as is stored, or in a batch.
};

}  // namespace terrella
