#pragma once

#include "core/job_pool.hpp"
#include "meshing/detail_tree.hpp"

namespace terrella {

/// Keeps the untouched samples of the chunks where the next edit is likely to fall: those that were edited lately, and
/// those within a tool's reach of a viewer. Used from the terrain's thread.
class SampleCache {
 public:
  /// In cells.
  static constexpr double warm_range = 48;
  static constexpr std::size_t most_bytes = 48 << 20;

  SampleCache(std::shared_ptr<const TerrainKind> kind, JobPool& jobs) : kind_(std::move(kind)), jobs_(jobs) {}

  /// Null if they are not at hand.
  std::shared_ptr<const NaturalSamples> find(const ChunkKey& key) const;
  /// For a chunk that has just been edited.
  void keep(const ChunkKey& key, std::shared_ptr<const NaturalSamples> samples);
  /// Call every frame. Has workers make what the views lack, and forgets what has been idle.
  void update(const DetailTree& tree, DetailViews views, double elapsed);

  std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    std::shared_ptr<const NaturalSamples> samples;
    std::shared_ptr<const ChunkKey> ticket;  ///< Of the job that makes them, which is skipped once this is dropped.
    double expires = 0;
  };
  using Made = std::pair<ChunkKey, std::shared_ptr<const NaturalSamples>>;

  void fill(Entry& entry, std::shared_ptr<const NaturalSamples> samples);
  void want(const ChunkKey& key, double rank);

  std::shared_ptr<const TerrainKind> kind_;
  JobPool& jobs_;
  std::shared_ptr<Mailbox<Made>> made_ = std::make_shared<Mailbox<Made>>();
  absl::flat_hash_map<ChunkKey, Entry> entries_;
  std::size_t bytes_ = 0;
  double now_ = 0;
  double next_round_ = 0;
};

}  // namespace terrella
