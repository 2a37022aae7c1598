#pragma once

#include <set>

#include "world/world_state.hpp"

namespace terrella {

/// Takes back what an author has changed since a time, a little at a time, while others play on.
///
/// A cell that nobody has written since gets back what it held. One that someone else has written stays as it is, and
/// their entry in the journal takes over what it held, as if the author had never been there. So rolling back several
/// authors gives the same land in any order. A world may have only one under way.
class Rollback {
 public:
  /// `since` is in seconds since 1970. Throws an Error if the world is not saved, since the journal is in its file.
  /// It leaves the entries after `last_entry`.
  Rollback(WorldState& world, std::string author, std::int64_t since, std::int64_t last_entry = INT64_MAX);

  /// Works for about so many seconds, and returns whether it is done. If it is dropped or throws, the world and its
  /// journal still agree, and another can finish the job.
  bool advance(double seconds);

  /// The last of the author's entries that it takes back, once it has begun.
  std::int64_t last_entry() const { return last_entry_; }
  /// How many it has changed so far.
  std::int64_t cells() const { return cells_; }
  /// Where it has had to leave some, since the land is not this server's.
  const std::set<ChunkKey>& regions_left() const { return regions_left_; }

 private:
  /// What the author's latest unbroken run of writes has done to a cell.
  struct Run {
    Voxel before;
    Voxel after;
    std::int64_t time = 0;
  };
  using Runs = absl::flat_hash_map<std::uint16_t, Run>;

  bool step();
  bool is_taken_back(const JournalEntry& entry) const;
  bool index_next_entry();
  void begin_group();
  void drop_group_if_lost();
  bool trace_next_entry();
  static void extend(Runs& runs, const ChunkWrites& own, std::int64_t time);
  static bool hand_over(Runs& runs, ChunkWrites& other, std::int64_t time);
  void finish_group();

  WorldState& world_;
  std::string author_;
  std::int64_t since_;
  std::int64_t last_entry_;
  std::int64_t cells_ = 0;
  std::set<ChunkKey> regions_left_;
  bool must_save_ = true;
  std::optional<JournalSpan> span_;  ///< Of the author's entries when the work began.

  /// The entries up to this one have been sorted by chunk.
  std::int64_t indexed_ = 0;
  /// For each chunk of the author's that is still to do, the entries that write to it.
  std::map<ChunkKey, std::vector<std::int64_t>> waiting_;

  // The group of chunks in hand. Its terrain and its entries are changed together, at the end.
  std::map<ChunkKey, Runs> group_;
  std::set<std::int64_t> to_trace_;
  std::vector<JournalEntry> rewritten_;
};

}  // namespace terrella
