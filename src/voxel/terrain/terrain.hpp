#pragma once

#include <memory>
#include <vector>

#include "voxel/edits/edit.hpp"
#include "voxel/terrain/chunk_store.hpp"
#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

class TerrainView;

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
/// is not loaded makes its chunk on the spot; a ChunkStreamer keeps that rare. That may read the archive, and
/// throw its Error. A TerrainView does neither.
class Terrain final : public TerrainReader {
 public:
  /// `edit_hash` is that of the edits already in the archive.
  explicit Terrain(std::shared_ptr<const PlanetParts> parts, EditArchive* archive = nullptr,
                   std::uint64_t edit_hash = 0);

  /// For jobs, which may outlive the terrain.
  const std::shared_ptr<const PlanetParts>& shared_parts() const { return shared_parts_; }

  Palette& palette() { return palette_; }
  const Palette& palette() const override { return palette_; }

  /// Copies cells into a laid-out block of level 0.
  void gather(Block& block);

  const ChunkStore& loaded() const { return store_; }
  /// The untouched cells of a chunk of level 0.
  Chunk natural(const ChunkKey& key) const;
  /// Loads what a view has had to make, and reads what it has missed. The view must not be read again.
  void supply(const TerrainView& view);
  /// Loads a chunk that was generated elsewhere, unless it is loaded already.
  const Chunk& load(const ChunkKey& key, const Chunk& natural);
  template <typename Predicate>
  void unload_if(Predicate&& unwanted) {
    forget_recent();
    store_.erase_if([&unwanted](const ChunkKey& key, bool /*used*/) { return unwanted(key); });
  }
  /// The same, but it spares the chunks that have been read since either was last called.
  template <typename Predicate>
  void unload_idle_if(Predicate&& unwanted) {
    forget_recent();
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
  /// As EditTree's.
  void reread(const ChunkKey& key, std::uint8_t children);
  /// Stops edits from showing at coarser levels, to save the work where nothing is ever drawn.
  void ignore_coarse_levels() { has_coarse_levels_ = false; }
  EditTree& edits() { return edits_; }
  const EditTree& edits() const { return edits_; }
  /// The sum, over all cells, of how each differs from the generator's. Zero for an untouched planet.
  std::uint64_t edit_hash() const { return edit_hash_; }
  /// For another server's edits, or when the generator's materials have other numbers than they had for that sum.
  void correct_edit_hash(std::uint64_t by) { edit_hash_ += by; }

  void add_observer(TerrainObserver& observer) { observers_.push_back(&observer); }
  void remove_observer(TerrainObserver& observer) { std::erase(observers_, &observer); }

 private:
  friend class Rehearsal;

  const Chunk& find_chunk(const ChunkKey& key) override;
  const EditTree& edit_tree() const override { return edits_; }
  bool ask_for_record(const ChunkKey& key) override;

  void write(const ChunkWrites& writes);
  void publish(const ChunkKey& key, const Overlay& overlay, const Chunk* cells, const CellBox& changed, bool whole);
  void tell(const ChunkKey& key, const CellBox& changed);

  std::shared_ptr<const PlanetParts> shared_parts_;
  Palette palette_;
  ChunkStore store_;
  EditTree edits_;
  std::uint64_t edit_hash_;
  bool has_coarse_levels_ = true;
  std::vector<TerrainObserver*> observers_;
};

}  // namespace terrella
