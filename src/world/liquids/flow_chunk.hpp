#pragma once

#include "voxel/cell_graph.hpp"
#include "voxel/terrain/terrain.hpp"
#include "world/liquids/liquid_store.hpp"
#include "world/nature/cell_marks.hpp"

namespace terrella {

/// Heights are whole steps above sea level, so many to a cell.
inline constexpr int height_steps = 1024;
/// The height of a liquid's surface, in steps times `full_cell`. The sea's is 0.
using Head = std::int64_t;
constexpr Head head_of(double cells) { return Head(cells * height_steps * full_cell); }

/// One chunk as liquids see it.
///
/// A cell fills from its floor to its top. A cube that is not upright spans as much height as its corners do, so level
/// water is a sphere whichever way the cubes lie. Near smooth ground the floor is that ground itself, so that a film
/// runs down the true slope, and not down the steps of the cells.
struct FlowChunk {
  FlowChunk(const Lattice& lattice, const CellMarks::Rank& ranked) : rank(ranked), graph(lattice, ranked.second) {}

  const ChunkKey& key() const { return rank.second; }
  LiquidCell operator[](int index) const { return cells.data()[index]; }
  int span(int index) const { return spans.data()[index]; }
  Head head(int index, int fill) const { return (base + floors.data()[index]) * full_cell + span(index) * fill; }
  Head head(int index) const { return head(index, (*this)[index].fill); }

  /// Of a cell of `sea`.
  struct Source {
    Head head = 0;
    std::uint8_t slot = LiquidStore::water_slot;
    bool is_inland = false;
  };
  Source source(int index) const {
    if (!inland.has(index)) return {};
    return {(base + levels[std::size_t(index)]) * full_cell,
            molten.has(index) ? LiquidStore::lava_slot : LiquidStore::water_slot, true};
  }

  /// Works out all that depends on the ground. `flows` is the world's rule, and `frozen` the cells that are protected.
  void survey(Terrain& terrain, bool flows, const CellMask& frozen);
  /// Call once `cells` has been replaced.
  void recount();
  void put(int index, int fill, std::uint8_t slot) {
    cells.data()[index] = fill > 0 ? LiquidCell{std::uint8_t(fill), slot} : LiquidCell();
    if (fill > 0) slots |= std::uint64_t{1} << slot % 64;
    conducts(index) ? full.add(index) : full.remove(index);
  }
  bool conducts(int index) const {
    const int fill = (*this)[index].fill;
    return fill == full_cell ? open.has(index) || rock.has(index) : fill > 0 && rock.has(index);
  }

  CellMarks::Rank rank;
  CellGraph graph;
  LiquidCells cells{};
  std::uint64_t slots = 0;  ///< A bit for each that it may hold.

  std::int64_t base = 0;
  std::array<std::int16_t, chunk_cells> floors{};  ///< Above `base`.
  std::array<std::uint16_t, chunk_cells> spans{};
  int upward = 0;  ///< Counting up through the indices, each xored with this, goes from low cells to high ones.

  CellMask solid;
  CellMask sea;     ///< With the rivers, lakes and pools of nature, which likewise never run dry or overflow.
  CellMask inland;  ///< Those alone.
  CellMask molten;  ///< Those that are lava.
  std::vector<std::int32_t> levels;  ///< Theirs, above `base`, if there are any.
  // These three leave out what is protected.
  CellMask open;  ///< And no part of the sea.
  CellMask rock;  ///< Any liquid in these has been built over, and is to be squeezed out.
  CellMask full;  ///< Those that pass pressure on: the open ones that are full, and the rock that is wet.
  // Whether the natural ground is under water, which is slow to find out.
  CellMask asked;
  CellMask offshore;

  // What FlowChunks keeps.
  absl::InlinedVector<FlowChunk*, 10> links;  ///< As CellGraph::chunks.
  std::uint64_t links_epoch = 0;
  CellMask changed;
  bool is_changed = false;
  bool is_surveyed = false;
  bool is_used = true;

  // What a Levelling keeps.
  CellMask seen;
  std::uint64_t seen_by = 0;
};

/// For each cell of a chunk, or for none if it has no river, lake or pool.
std::vector<NaturalLiquid> natural_liquids_in(const Generator& generator, const Lattice& lattice, const ChunkKey& key);

/// How much height a cell spans, in cells, where the ground is not near.
inline double extent_of_cell(const Lattice& lattice, const Vec3& up) {
  return lattice.has_plumb_rows() ? 1 : std::abs(up.x) + std::abs(up.y) + std::abs(up.z);
}

}  // namespace terrella
