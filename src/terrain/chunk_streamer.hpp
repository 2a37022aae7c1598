#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "core/job_pool.hpp"
#include "core/mailbox.hpp"
#include "terrain/terrain.hpp"

namespace terrella {

/// Keeps the chunks around some viewers loaded, generating them on workers, and unloads the rest once they are idle.
/// Used from the terrain's thread.
class ChunkStreamer {
 public:
  ChunkStreamer(Terrain& terrain, JobPool& jobs) : terrain_(terrain), jobs_(jobs) {}

  /// Each viewer is the sphere that it wants loaded. Never waits.
  void update(std::span<const Sphere> viewers);
  std::size_t pending() const { return pending_.size(); }

 private:
  struct Made {
    ChunkKey key;
    Chunk chunk;
  };

  struct Plan {
    Sphere viewer;
    std::vector<ChunkKey> keys;
  };

  Plan plan(const Sphere& viewer);
  void release(const std::vector<ChunkKey>& keys);

  Terrain& terrain_;
  JobPool& jobs_;
  std::shared_ptr<Mailbox<Made>> made_ = std::make_shared<Mailbox<Made>>();
  /// A job is skipped if its ticket has been dropped by the time it starts.
  absl::flat_hash_map<ChunkKey, std::shared_ptr<const ChunkKey>> pending_;
  std::vector<Plan> plans_;
  absl::flat_hash_map<ChunkKey, int> wanted_;  ///< By so many viewers.
  std::size_t next_ = 0;
  std::size_t next_sweep_ = 0;  ///< When so many are loaded or pending.
};

}  // namespace terrella
