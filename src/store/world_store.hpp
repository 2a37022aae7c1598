#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "generate/planet.hpp"
#include "voxel/edits/edit.hpp"
#include "voxel/edits/edit_tree.hpp"

namespace terrella {

/// Strokes are dropped, oldest first, once there are more than this many or they write more cells than this in all.
inline constexpr std::int64_t history_strokes = 10'000;
inline constexpr std::int64_t history_cells = 50'000'000;

/// One step of undo.
struct Stroke {
  std::int64_t number = 0;        ///< How many edits were in effect before it.
  std::int64_t cells_before = 0;  ///< How many cells those wrote.
  Edit edit;
};

/// The few numbers that every save rewrites.
struct EditTotals {
  std::uint64_t edit_hash = 0;  ///< As Terrain::edit_hash gives it.
  std::int64_t edits = 0;       ///< The strokes in effect.
  std::int64_t cells = 0;       ///< How many cells they wrote.
  std::int64_t redo_end = 0;    ///< What `edits` would be with everything redone.
  std::int64_t roots = 0;       ///< How many records the root level has, since no parent lists those.

  /// Whether a stroke has fallen out of the history.
  bool has_expired(std::int64_t number, std::int64_t cells_before) const {
    return number < edits - history_strokes || (number < edits - 1 && cells_before < cells - history_cells);
  }
  bool operator==(const EditTotals&) const = default;
};

/// What the place of the one who plays alone is saved under.
inline constexpr const char* single_player_record = "player";

/// Where a player left off.
struct PlayerRecord {
  std::string name;
  Vec3 position{};
  Vec3 forward{};
  double pitch = 0;
  double sun_longitude = 0;  ///< Their time of day.
  bool flying = false;
  bool dwelling = false;  ///< Moving cell by cell.

  bool operator==(const PlayerRecord&) const = default;
};

/// The journal keeps this many entries, and drops the oldest.
inline constexpr std::int64_t journal_entries = 500'000;

/// What one player on a server changed between two saves, or a part of that.
struct JournalEntry {
  std::int64_t id = 0;  ///< Given by the store; later entries have higher ones.
  std::string author;
  std::int64_t time = 0;  ///< In seconds since 1970.
  Edit edit;
};

/// The ids of two entries of the journal, both included.
struct JournalSpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// All that has changed between two moments. It is saved whole or not at all.
struct SaveBatch {
  EditTotals state;
  std::map<ChunkKey, EditRecord> records;
  std::map<std::int64_t, std::shared_ptr<const Stroke>> strokes;
  std::map<std::string, PlayerRecord> players;
  std::map<Material, MaterialInfo> materials;
  std::map<std::string, std::string> notes;  ///< An empty one is removed.
  std::vector<JournalEntry> journal;         ///< One that has an id replaces the entry with it.

  /// Takes on a later batch's changes.
  void append(SaveBatch later) {
    state = later.state;
    for (auto& [key, record] : later.records) records[key] = std::move(record);
    for (auto& [number, stroke] : later.strokes) strokes[number] = std::move(stroke);
    for (auto& [name, player] : later.players) players[name] = std::move(player);
    for (auto& [number, material] : later.materials) materials[number] = std::move(material);
    for (auto& [name, note] : later.notes) notes[name] = std::move(note);
    for (JournalEntry& entry : later.journal) journal.push_back(std::move(entry));
  }
};

/// Where a world is kept. Every member throws an Error that names the world and the cause.
///
/// `save` may run on one thread while another uses the rest. A store that was opened only to read sees the world as it
/// was at that moment, whatever a writer does later.
class WorldStore : public EditArchive {
 public:
  virtual const Planet& planet() const = 0;
  virtual int format_version() const = 0;
  virtual EditTotals load_state() = 0;
  /// Nothing if it has left the history.
  virtual std::optional<Stroke> load_stroke(std::int64_t number) = 0;
  virtual std::optional<PlayerRecord> load_player(const std::string& name) = 0;
  virtual Palette load_palette() = 0;
  virtual std::map<std::string, std::string> load_notes() = 0;
  // These two are for the writer alone.
  /// Of an author's entries since a time, if there are any.
  virtual std::optional<JournalSpan> find_journal_span(const std::string& author, std::int64_t since) = 0;
  /// The first entry whose id is at least `from`.
  virtual std::optional<JournalEntry> load_journal_entry(std::int64_t from) = 0;

  /// Returns once the batch is durable.
  virtual void save(const SaveBatch& batch) = 0;

  /// Reads everything, hands each sound record to `visit`, and returns a line for each fault.
  virtual std::vector<std::string> verify(const std::function<void(const EditRecord&)>& visit) = 0;
};

/// Names a chunk in a message.
std::string describe(const ChunkKey& key);

}  // namespace terrella
