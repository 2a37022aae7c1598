#pragma once

#include <optional>
#include <string>

#include "voxel/edits/edit.hpp"

namespace terrella {

// What a world stores besides its planet and its chunks.

/// Strokes are dropped, oldest first, once there are more than this many or they write more cells than this in all.
inline constexpr std::int64_t history_strokes = 10'000;
inline constexpr std::int64_t history_cells = 50'000'000;

/// One step of undo.
struct Stroke {
  std::int64_t number = 0;        ///< How many edits were in effect before it.
  std::int64_t cells_before = 0;  ///< How many cells those wrote.
  Edit edit;
  /// Set if it is not for a player's undo to take back: a game's own edit, or the undoing of an earlier stroke. Such an
  /// undo passes over it, and over the strokes before it from this number on.
  std::optional<std::int64_t> skips_to{};
};

/// The few numbers that every save of the ground rewrites.
struct EditTotals {
  std::uint64_t edit_hash = 0;  ///< As Terrain::edit_hash gives it.
  std::int64_t edits = 0;       ///< The strokes in effect.
  std::int64_t cells = 0;       ///< How many cells they wrote.
  std::int64_t redo_end = 0;    ///< What `edits` would be with everything redone.
  std::int64_t roots = 0;       ///< How many records the root level has, since no parent lists those.

  /// Whether a stroke has fallen out of the history. SqlWriter drops them by the same rule.
  bool has_expired(std::int64_t number, std::int64_t cells_before) const {
    return number < edits - history_strokes || (number < edits - 1 && cells_before < cells - history_cells);
  }
  bool operator==(const EditTotals&) const = default;
};

/// What the place of the one who plays alone is saved under.
inline constexpr const char* single_player_record = "player";

/// The records that are a player's own are named by one of these, and then their key.
inline constexpr std::array<std::string_view, 3> player_record_prefixes = {"player/", "markers/", "tools/"};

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

/// The few numbers that every save of a layer of pieces rewrites.
struct LayerTotals {
  std::string name;
  int version = 0;
  std::uint64_t hash = 0;  ///< The wrapping sum of `hash_piece` over its pieces.

  void fields(auto& visit) { visit(name, version, hash); }
};

/// Pieces are read an area at a time: all that have one ancestor at this level.
inline constexpr int area_level = 3;

/// A *region* is all that has one ancestor at this level: the land that a server leases, and reads, in one piece.
inline constexpr int region_level = 5;

/// Takes a key of up to that level.
inline ChunkKey region_of(const ChunkKey& key) { return key.ancestor(region_level); }

}  // namespace terrella
