#pragma once

#include "replica/protocol.hpp"
#include "terrain/terrain.hpp"

namespace terrella {

/// A server's terrain as ChunkChanges, each made once however many clients are sent it.
class TerrainSource final : TerrainObserver {
 public:
  struct Whole {
    ChunkChange change;
    std::uint64_t digest = 0;  ///< Of its data.
  };

  /// One edit, just after it was made. Valid until the next.
  class Broadcast {
   public:
    Broadcast(Terrain& terrain, const Edit& edit, const Brush* brush);

    const Edit& edit() const { return edit_; }
    /// What to send for one of the edit's chunks. A brush is far smaller than its writes, so it goes where it can.
    const ChunkChange& change(std::size_t chunk);

   private:
    Terrain& terrain_;
    const Edit& edit_;
    const Brush* brush_;
    std::vector<std::optional<ChunkChange>> changes_;
  };

  explicit TerrainSource(Terrain& terrain) : terrain_(terrain) { terrain_.add_observer(*this); }
  TerrainSource(const TerrainSource&) = delete;
  TerrainSource& operator=(const TerrainSource&) = delete;
  ~TerrainSource() override { terrain_.remove_observer(*this); }

  Terrain& terrain() { return terrain_; }
  /// Valid until the next call.
  const Whole& whole(const ChunkKey& key);

 private:
  void cells_changed(const ChunkKey& key, const CellBox& /*cells*/) override { encoded_.erase(key); }

  Terrain& terrain_;
  absl::flat_hash_map<ChunkKey, Whole> encoded_;
};

}  // namespace terrella
