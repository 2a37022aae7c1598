#pragma once

#include <absl/container/flat_hash_map.h>

#include "terrain/terrain.hpp"

namespace terrella {

/// All that is needed to mesh one chunk as it was when this was made. Made on the terrain's thread; run on any.
///
/// A job generates the samples that it reads and lays the edits over them. So it waits for no neighbour to load, and
/// far terrain takes no memory but its meshes.
class ChunkJob {
 public:
  struct Result {
    Filling filling = Filling::mixed;
    ProtoMesh mesh;
  };

  /// `near_edits` may be false if no edit is known to be near the chunk, which saves looking.
  ChunkJob(Terrain& terrain, const ChunkKey& key, bool near_edits = true);

  /// Meshes the chunk and its seams, unless the landscape's bounds prove that there is nothing to see.
  Result run() const;
  /// The samples of the chunk's `mesh_region` or `seam_region`, edits included.
  void gather(const Region& region, Block& block) const;

 private:
  std::shared_ptr<const TerrainKind> kind_;
  ChunkKey key_;
  absl::flat_hash_map<ChunkKey, std::shared_ptr<const Overlay>> overlays_;
};

/// Whether a chunk or one of its neighbours holds an edit, at its own level or a finer one.
bool is_near_edits(Terrain& terrain, const ChunkKey& key);

}  // namespace terrella
