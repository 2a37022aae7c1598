#pragma once

#include "voxel/edits/edit_tree.hpp"
#include "voxel/palette.hpp"
#include "voxel/planet_parts.hpp"

namespace terrella {

/// Reads a planet's cells as they are now. Rays, walkers and bodies take one of these, which is either the Terrain
/// itself or a TerrainView of it.
class TerrainReader : public CellSource {
 public:
  TerrainReader(const TerrainReader&) = delete;
  TerrainReader& operator=(const TerrainReader&) = delete;

  const PlanetParts& parts() const { return parts_; }
  const Planet& planet() const { return parts_.planet(); }
  const Lattice& lattice() const { return parts_.lattice(); }
  const Generator& generator() const { return parts_.generator(); }
  virtual const Palette& palette() const = 0;

  Voxel voxel(const Cell& cell) final { return chunk(cell.chunk())[cell.index()]; }
  void read(const Cell& first, std::span<Voxel> voxels) final;
  /// A chunk of level 0. Valid until the terrain unloads it, or the view ends.
  const Chunk& chunk(const ChunkKey& key) {
    Recent& recent = recent_[std::size_t(key.octant())];
    if (recent.chunk == nullptr || recent.key != key) recent = {key, &find_chunk(key)};
    return *recent.chunk;
  }

  /// Whether an edited chunk of level 0 may touch a sphere.
  bool any_edit_within(const Sphere& sphere);
  /// A distance from the centre beyond which there is surely no solid ground in a unit direction.
  double top_towards(const Vec3& direction);
  /// A distance, up to `limit`, within which there is surely no solid ground around a point. It is 0 near the ground.
  double clearance(const Vec3& point, double limit);

 protected:
  explicit TerrainReader(const PlanetParts& parts) : parts_(parts) {}
  /// Call when a chunk that `find_chunk` gave may be gone.
  void forget_recent() { recent_ = {}; }

 private:
  struct Recent {
    ChunkKey key;
    const Chunk* chunk = nullptr;
  };

  virtual const Chunk& find_chunk(const ChunkKey& key) = 0;
  virtual const EditTree& edit_tree() const = 0;
  /// Called when the tree does not know a chunk's children. Returns whether it does now.
  virtual bool ask_for_record(const ChunkKey& key) = 0;

  std::optional<unsigned> children_if_edited(const ChunkKey& key);
  std::vector<ChunkKey> chunks_around(const Sphere& sphere);
  Sphere bounds_of(const ChunkKey& key);

  const PlanetParts& parts_;
  std::vector<std::pair<std::optional<ChunkKey>, Sphere>> bounds_;  ///< By hash, once `top_towards` has been called.
  std::array<Recent, 8> recent_{};  ///< By octant, so that the chunks around a corner all fit.
};

}  // namespace terrella
