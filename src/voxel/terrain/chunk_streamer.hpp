#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "voxel/terrain/chunk_orders.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// Keeps the chunks around some viewers loaded, and unloads the rest once they are idle. Workers generate them, and
/// read their stored edits. Used from the terrain's thread.
class ChunkStreamer {
 public:
  ChunkStreamer(Terrain& terrain, JobPool& jobs) : terrain_(terrain), pending_(jobs) {}

  /// Each viewer is the sphere that it wants loaded. Never waits.
  void update(std::span<const Sphere> viewers);
  std::size_t pending() const { return pending_.size(); }

 private:
  struct Plan {
    Sphere viewer;
    std::vector<ChunkKey> keys;
  };

  struct Delivery {
    double rank;
    Chunk natural;
    std::uint64_t epoch;  ///< The EditTree's, when it was ordered.
    std::vector<EditRecord> records{};
    bool has_failed = false;  ///< To read them.
  };

  Plan plan(const Sphere& viewer);
  void order(const ChunkKey& key, double rank);
  void receive(const ChunkKey& key, Delivery delivery);
  void release(const std::vector<ChunkKey>& keys);

  Terrain& terrain_;
  ChunkOrders<Delivery> pending_;
  std::vector<Plan> plans_;
  absl::flat_hash_map<ChunkKey, int> wanted_;  ///< By so many viewers.
  std::size_t next_ = 0;
  std::size_t next_sweep_ = 0;  ///< When so many are loaded or pending.
};

}  // namespace terrella
