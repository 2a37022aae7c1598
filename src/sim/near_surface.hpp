#pragma once

#include <vector>

#include "sim/triangle_batch.hpp"
#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// The triangles within a small space. It can tell whether the cells that they came from have changed, so one tick's
/// may serve the next.
class NearSurface {
 public:
  void gather(TerrainReader& terrain, const Capsule& space, std::span<const Triangle> obstacles);
  bool holds(const Capsule& capsule) const;
  /// Whether gathering again, with no obstacles, would give the same.
  bool is_current(TerrainReader& terrain) const;

  const TriangleBatch& triangles() const { return batch_; }

  /// Within the space, and known to hold no ground. Gathering forgets it.
  Sphere open = {{}, -1};

 private:
  Capsule space_ = {.radius = -1};
  std::vector<Triangle> collected_;
  TriangleBatch batch_;
  std::optional<std::uint64_t> planet_;  ///< Its hash, unless there were obstacles.
  std::vector<std::pair<ChunkKey, Chunk>> chunks_;
};

}  // namespace terrella
