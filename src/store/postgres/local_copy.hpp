#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <mutex>

#include "base/stopwatch.hpp"
#include "store/served_store.hpp"
#include "store/sql/database.hpp"
#include "store/world_store.hpp"

namespace terrella {

// A region as one number, for the fleet's tables.
std::int64_t number_of(const ChunkKey& region);
ChunkKey region_numbered(std::int64_t number);

/// The player whose key a record is named after, if any.
std::optional<std::string> owner_of_record(std::string_view name);

/// All that is stored of one player.
struct PlayerRows {
  std::optional<PlayerRecord> place{};
  std::map<std::string, Bytes> records{};
};

/// The part of a remote world that a server's ticks read, in memory: the top of the edit tree, the notes and the
/// records, and then some regions and some players. Thread-safe.
///
/// Whatever gives nothing does not know, and the database must be asked. Damaged rows are left out in that way, so they
/// are reported as ever.
class LocalCopy {
 public:
  /// Reads what every server has, within a snapshot. `totals` and `layers` are of the same moment.
  LocalCopy(Database& database, const EditTotals& totals, const std::vector<LayerTotals>& layers,
            std::map<std::string, std::string> notes);

  // What is read.

  /// They are as they were at the start.
  const EditTotals& first_totals() const { return first_totals_; }
  std::vector<LayerTotals> layers() const;
  std::map<std::string, std::string> notes() const;
  std::optional<ChunkRow> chunk(const ChunkKey& key) const;
  bool has_top(const ChunkKey& key) const;
  std::vector<ChunkRow> tops_at(int level) const;
  /// False if it does not know.
  bool visit_pieces(const std::string& layer, const ChunkKey& area, const WorldStore::PieceVisitor& visit) const;
  std::optional<Bytes> record(const std::string& name) const;
  /// Without those of players.
  std::vector<std::string> records_from(const std::string& prefix) const;
  std::optional<PlayerRows> player(const std::string& key) const;
  /// As EditArchive's.
  bool is_at_hand(const ChunkKey& key, bool wanted);

  // What changes it.

  /// Takes on a save, and keeps the news of it.
  void apply(News news);
  /// Takes on what a save of this server's wrote of the players that it has.
  void apply(const std::map<std::string, PlayerRows>& players);
  void keep_player(const std::string& key, std::optional<PlayerRows> rows);
  /// Those that it has, and so must follow.
  std::vector<ChunkKey> regions() const;
  /// Drops the regions that have long been idle, and reads those that are needed, and some of those that are wanted.
  void fetch(Database& database, const std::set<ChunkKey>& needed);
  std::vector<News> take_news();

 private:
  struct RegionCopy {
    absl::flat_hash_map<ChunkKey, ChunkRow> chunks;
    std::map<std::pair<std::string, ChunkKey>, std::map<ChunkKey, Bytes>> areas;
    bool has_damaged_piece = false;
    Stopwatch idle;

    void add(const RegionRows& rows);
  };

  std::vector<ChunkKey> choose_regions(const std::set<ChunkKey>& needed);

  const EditTotals first_totals_;
  mutable std::mutex mutex_;
  std::map<std::string, LayerTotals> layers_;
  std::map<std::string, std::string> notes_;
  std::map<std::string, std::optional<Bytes>> records_;  ///< Nothing, if it is damaged.
  absl::flat_hash_map<ChunkKey, ChunkRow> tops_;
  absl::flat_hash_set<ChunkKey> occupied_;  ///< The regions that have any rows.
  absl::flat_hash_map<ChunkKey, RegionCopy> regions_;
  absl::flat_hash_set<ChunkKey> wanted_;
  std::map<std::string, PlayerRows> players_;
  std::vector<News> news_;
};

}  // namespace terrella
