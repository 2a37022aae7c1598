#pragma once

#include <memory>
#include <vector>

#include "voxel/edits/edit.hpp"
#include "voxel/edits/edit_tree.hpp"
#include "voxel/planet_parts.hpp"
#include "voxel/terrain/chunk_store.hpp"

namespace terrella {

/// Hears of each chunk that an edit changes, at every level. It must not use the terrain while it is being told.
class TerrainObserver {
 public:
  virtual ~TerrainObserver() = default;
  virtual void cells_changed(const ChunkKey& key, const CellBox& cells) = 0;
  /// The untouched cells of a chunk of level 0, if it happens to have them, which saves generating them again.
  virtual const Chunk* natural_cells(const ChunkKey& /*key*/) { return nullptr; }
};

/// What changing a cell adds to Terrain::edit_hash. Changes that cancel out add nothing.
std::uint64_t hash_change(const ChunkKey& key, int index, Voxel before, Voxel after);

/// A planet's cells as they are now: the generator's, with the edits on top. Used from one thread.
///
/// Loaded chunks are only a cache, so any of them may be unloaded at any time and no edit is lost. Reading a cell that
/// is not loaded makes its chunk on the spot; a ChunkStreamer keeps that rare. Anything that reads may throw the
/// archive's Error.
class Terrain final : public CellSource {
 public:
  /// `edit_hash` is that of the edits already in the archive.
  explicit Terrain(std::shared_ptr<const PlanetParts> parts, EditArchive* archive = nullptr,
                   std::uint64_t edit_hash = 0);

  const PlanetParts& parts() const { return *parts_; }
  const Planet& planet() const { return parts_->planet(); }
  const Lattice& lattice() const { return parts_->lattice(); }
  const Generator& generator() const { return parts_->generator(); }
  /// For jobs, which may outlive the terrain.
  const std::shared_ptr<const PlanetParts>& shared_parts() const { return parts_; }

  Palette& palette() { return palette_; }
  const Palette& palette() const { return palette_; }

  Voxel voxel(const Cell& cell) override;
  void read(const Cell& first, std::span<Voxel> voxels) override;
  /// A chunk of level 0, loaded if need be. Valid until it is unloaded.
  const Chunk& chunk(const ChunkKey& key);
  /// Copies cells into a laid-out block of level 0.
  void gather(Block& block);

  const ChunkStore& loaded() const { return store_; }
  /// Loads a chunk that was generated elsewhere, unless it is loaded already.
  const Chunk& load(const ChunkKey& key, const Chunk& natural);
  template <typename Predicate>
  void unload_if(Predicate&& unwanted) {
    recent_ = {};
    store_.erase_if([&unwanted](const ChunkKey& key, bool /*used*/) { return unwanted(key); });
  }
  /// The same, but it spares the chunks that have been read since either was last called.
  template <typename Predicate>
  void unload_idle_if(Predicate&& unwanted) {
    recent_ = {};
    store_.erase_if([&unwanted](const ChunkKey& key, bool used) { return !used && unwanted(key); });
  }

  /// Writes each cell's `after`: all of them, or none if it throws.
  void apply(const Edit& edit);
  /// The writes that would give a chunk these cells.
  ChunkWrites difference(const ChunkKey& key, const Chunk& wanted);
  /// The part of an edit's inverse that later edits have left alone.
  Edit reversal_of(const Edit& edit);
  /// For a copy of another terrain, which has no archive: takes on a chunk's overlay, at any level, and forgets those
  /// below it. The `edit_hash` of such a copy means nothing.
  void replace(const ChunkKey& key, const Overlay& overlay);
  /// Stops edits from showing at coarser levels, to save the work where nothing is ever drawn.
  void ignore_coarse_levels() { has_coarse_levels_ = false; }
  EditTree& edits() { return edits_; }
  /// The sum, over all cells, of how each differs from the generator's. Zero for an untouched planet.
  std::uint64_t edit_hash() const { return edit_hash_; }
  /// Covers the planet's parameters and cells, and not how they came to be.
  std::uint64_t content_hash() const;

  /// A distance, up to `limit`, within which there is surely no solid ground around a point. It is 0 near the ground.
  double clearance(const Vec3& point, double limit);

  void add_observer(TerrainObserver& observer) { observers_.push_back(&observer); }
  void remove_observer(TerrainObserver& observer) { std::erase(observers_, &observer); }

 private:
  struct Recent {
    ChunkKey key;
    const Chunk* chunk = nullptr;
  };

  Chunk natural(const ChunkKey& key) const;
  void write(const ChunkWrites& writes);
  void publish(const ChunkKey& key, const Overlay& overlay, const Chunk* cells, const CellBox& changed, bool whole);
  void tell(const ChunkKey& key, const CellBox& changed);

  std::shared_ptr<const PlanetParts> parts_;
  Palette palette_;
  ChunkStore store_;
  EditTree edits_;
  std::uint64_t edit_hash_;
  bool has_coarse_levels_ = true;
  std::array<Recent, 8> recent_{};  ///< By octant, so that the chunks around a corner all fit.
  std::vector<TerrainObserver*> observers_;
};

}  // namespace terrella
