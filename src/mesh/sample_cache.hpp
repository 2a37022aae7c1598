#pragma once

#include "mesh/detail_tree.hpp"
#include "voxel/terrain/chunk_orders.hpp"

namespace terrella {

/// Keeps the untouched samples of the chunks where the next edit is likely to fall: those that were edited lately, and
/// those within a tool's reach of a viewer. It keeps the stored edits of those in memory too. Used from the terrain's
/// thread.
class SampleCache {
 public:
  /// In cells: a tool's reach, an ordinary brush, and a moment's running.
  static constexpr double warm_range = 54;
  static constexpr std::size_t most_bytes = 48 << 20;

  SampleCache(Terrain& terrain, JobPool& jobs) : terrain_(terrain), jobs_(jobs), orders_(jobs) {}

  NaturalSamples find(const ChunkKey& key) const;
  /// For a chunk that has just been edited.
  void keep(const ChunkKey& key, NaturalSamples samples);
  /// Call every frame. Has workers make what the views lack, and forgets what has been idle.
  void update(const DetailTree& tree, DetailViews views, double elapsed);

  std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    NaturalSamples samples;
    double expires = 0;
  };

  void fill(Entry& entry, NaturalSamples samples);
  void want(const DetailTree::Node& node, double rank);

  Terrain& terrain_;
  JobPool& jobs_;
  ChunkOrders<NaturalSamples> orders_;
  absl::flat_hash_map<ChunkKey, Entry> entries_;
  std::size_t bytes_ = 0;
  double now_ = 0;
  double next_round_ = 0;
};

}  // namespace terrella
