#pragma once

#include "voxel/cell_graph.hpp"
#include "voxel/terrain/terrain.hpp"
#include "world/layers/small_layers.hpp"

namespace terrella {

/// One chunk as the search for support sees it.
struct GroundChunk {
  /// Some cells, until a count moves on.
  struct Scratch {
    CellMask& as_of(std::uint64_t now) {
      if (std::exchange(count, now) != now) cells = {};
      return cells;
    }

    CellMask cells;
    std::uint64_t count = 0;
  };

  GroundChunk(const Lattice& lattice, const ChunkKey& key);

  const ChunkKey& key() const { return graph.chunks().front(); }
  /// Roughly, in cells from the planet's centre.
  double height_of(int index) const { return height + glm::dot(Vec3(cell_local(index)) - 7.5, up); }

  CellGraph graph;
  double height;  ///< Of its middle.
  Vec3 up;        ///< Along its own axes.
  CellMask solid;
  CellMask anchors;  ///< Solid cells that nothing can move: bedrock, what is protected, and all of a chunk of rock.
  CellMask trunk;
  CellMask foliage;
  CellMask loose;
  bool is_read = false;
  absl::InlinedVector<GroundChunk*, 10> links;  ///< As CellGraph::chunks, or null.

  Scratch seen;
  Scratch held;
};

/// Some cells of one row.
struct GroundRun {
  GroundChunk* chunk;
  int row;
  unsigned cells;
};

/// Keeps the GroundChunks that are in use, in step with the terrain.
class GroundChunks final : TerrainObserver {
 public:
  /// Both must outlive it.
  GroundChunks(Terrain& terrain, NoteLayer& notes) : terrain_(terrain), notes_(notes) { terrain_.add_observer(*this); }
  GroundChunks(const GroundChunks&) = delete;
  GroundChunks& operator=(const GroundChunks&) = delete;
  ~GroundChunks() override { terrain_.remove_observer(*this); }

  /// Of a chunk of the planet. Valid until `tidy`, and right until the next edit.
  GroundChunk& operator[](const ChunkKey& key);
  /// Call between pieces of work.
  void tidy();
  void clear() { chunks_.clear(); }

  /// Calls `visit(run)` for the neighbours of a run's cells.
  template <typename Visit>
  void for_each_beside(const GroundRun& run, Visit&& visit) {
    GroundChunk& chunk = *run.chunk;
    chunk.graph.for_each_row_beside(run.row, run.cells, [&](int link, int row, unsigned cells) {
      GroundChunk*& next = chunk.links.data()[link];
      if (next == nullptr || !next->is_read) next = &(*this)[chunk.graph.chunks()[std::size_t(link)]];
      visit(GroundRun{next, row, cells});
      return 0U;
    });
  }

 private:
  void cells_changed(const ChunkKey& key, const CellBox& cells) override;
  void read(GroundChunk& chunk);

  Terrain& terrain_;
  NoteLayer& notes_;
  absl::flat_hash_map<ChunkKey, std::unique_ptr<GroundChunk>> chunks_;
  std::uint64_t regions_revision_ = 0;
};

}  // namespace terrella
