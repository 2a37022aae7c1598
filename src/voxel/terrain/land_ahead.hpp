#pragma once

#include <absl/container/flat_hash_set.h>

#include <atomic>

#include "base/job_pool.hpp"
#include "base/mailbox.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// Has a thread of its own generate the chunks that a run of brushes is about to read. Used from the terrain's thread.
class LandAhead {
 public:
  /// A brush is taken to be past once so many more have been expected.
  static constexpr std::uint64_t most_ahead = 64;

  /// The terrain must outlive it.
  explicit LandAhead(Terrain& terrain) : terrain_(terrain) {}

  /// In a unit direction, at an altitude or else on the ground. It also loads what is ready.
  void expect(const Vec3& direction, std::optional<double> altitude, double radius);

 private:
  void generate(const Sphere& sphere);

  Terrain& terrain_;
  std::atomic<std::uint64_t> expected_ = 0;
  absl::flat_hash_set<ChunkKey> made_;  ///< Lately. Only the worker uses it.
  Mailbox<std::pair<ChunkKey, Chunk>> ready_;
  JobPool worker_{1, 15};  ///< It gives way to the saver. Last, so that it stops first.
};

}  // namespace terrella
