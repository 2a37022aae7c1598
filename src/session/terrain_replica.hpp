#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>

#include "net/protocol.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// Keeps a client's terrain at what the server has confirmed, with the client's own unconfirmed edits on top.
///
/// The terrain is only ever moved straight from one such state to the next, so a prediction that was right changes
/// nothing when it is confirmed, and one that was wrong leaves nothing behind.
class TerrainReplica {
 public:
  /// A server that makes a client hold more edited chunks than this is at fault.
  static constexpr std::size_t most_records = 250'000;

  struct Counts {
    std::uint64_t accepted = 0;
    std::uint64_t refused = 0;
    std::uint64_t queries = 0;     ///< Answered.
    std::uint64_t compared = 0;    ///< Chunks, in answers to queries.
    std::uint64_t mismatched = 0;  ///< Those that differed, and those that differed after an edit.
  };

  /// The terrain must have no archive.
  explicit TerrainReplica(Terrain& terrain) : terrain_(terrain) {}

  /// Goes on with another server, which sends everything again. Predictions are taken back.
  void restart();
  /// Call for each command that is sent, in order, even if it changes nothing.
  void predict(Edit edit);
  /// False if the update is malformed.
  bool receive(const TerrainUpdate& update);
  /// Up to `most_keys` chunks that are known to differ from the server's, which should be asked for again.
  std::vector<WireKey> take_wrong();

  /// Whether no command awaits its verdict, and the server had nothing more to send.
  bool is_settled() const { return pending_.empty() && complete_; }
  const Counts& counts() const { return counts_; }
  /// What updates have done to the terrain since the last call, an edit at a time as far as can be told. A prediction
  /// that was right adds nothing, and nor does a chunk that arrives whole.
  std::vector<Edit> take_shown() { return std::exchange(shown_, {}); }

 private:
  bool take_overlay(const ChunkKey& key, const Bytes& data);
  bool take_change(const ChunkChange& change, const std::optional<Brush>& brush);
  void clear_if_doubted(const ChunkKey& key);
  void clear_doubts_within(std::span<const WireSphere> known);
  const Chunk& confirmed(const ChunkKey& key);
  void show(const ChunkKey& key);
  void show(ChunkWrites writes);

  Terrain& terrain_;
  std::deque<Edit> pending_;
  absl::flat_hash_map<ChunkKey, Chunk> confirmed_;  ///< Only of the chunks that pending edits touch.
  absl::flat_hash_set<ChunkKey> to_show_;
  absl::flat_hash_set<ChunkKey> wrong_;
  /// Edited on an earlier server, which may have failed before it saved them, and not yet heard of from this one.
  absl::flat_hash_set<ChunkKey> doubted_;
  std::vector<Edit> shown_;
  bool complete_ = false;
  Counts counts_;
};

}  // namespace terrella
