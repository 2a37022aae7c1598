#pragma once

#include "voxel/lattice.hpp"

namespace terrella {

/// Which cells share a face with each cell of one chunk of level 0, across seams, poles and pentagons. It is a table,
/// so a flood fill makes no virtual call and no search for a cell.
class CellGraph {
 public:
  /// The lattice must contain the chunk.
  CellGraph(const Lattice& lattice, const ChunkKey& key);

  /// The chunk itself, and then those of the planet that hold a neighbour of one of its cells.
  std::span<const ChunkKey> chunks() const { return chunks_; }

  /// Calls `visit(chunk, index)` for each neighbour within the planet of the cell with a `cell_index`, which must lie
  /// within the chunk's Lattice::extent. `chunk` is a place in `chunks()`.
  template <typename Visit>
  void for_each_neighbour(int index, Visit&& visit) const {
    const int x = index % chunk_size;
    if (x > 0) {
      visit(0, index - 1);
    } else if (before_ > 0) {
      visit(before_, index + chunk_size - 1);
    }
    if (x < chunk_size - 1) {
      visit(0, index + 1);
    } else if (after_ > 0) {
      visit(after_, index - x);
    }
    const Sides& sides = rows_[std::size_t(index / chunk_size)];
    for (std::size_t i = 0; i < sides.count; ++i) visit(int{sides.chunk[i]}, sides.row[i] * chunk_size + x);
  }

  /// The same for many cells of one row at once, as a CellMask has them: calls `visit(chunk, row, neighbours)`, which
  /// gives back any of those. Returns the cells that have such a neighbour.
  template <typename Visit>
  unsigned for_each_row_beside(int row, unsigned cells, Visit&& visit) const {
    constexpr unsigned last = 1U << (chunk_size - 1);
    const unsigned in_line = visit(0, row, (cells << 1 | cells >> 1) & ~cells & (2 * last - 1));
    unsigned found = in_line << 1 | in_line >> 1;
    if ((cells & 1) != 0 && before_ > 0 && visit(before_, row, last) != 0) found |= 1;
    if ((cells & last) != 0 && after_ > 0 && visit(after_, row, 1U) != 0) found |= last;
    const Sides& sides = rows_[std::size_t(row)];
    for (std::size_t i = 0; i < sides.count; ++i) found |= visit(int{sides.chunk[i]}, int{sides.row[i]}, cells);
    return found & cells;
  }

 private:
  /// The rows beside one. A row's number is its first cell's index over 16.
  struct Sides {
    std::uint8_t count = 0;
    std::array<std::uint8_t, 6> chunk{};
    std::array<std::uint8_t, 6> row{};
  };

  int place_of(const Lattice& lattice, const ChunkKey& key);

  absl::InlinedVector<ChunkKey, 10> chunks_;
  // The places of the chunks at the two ends of the rows, or -1.
  int before_;
  int after_;
  std::array<Sides, chunk_cells / chunk_size> rows_{};
};

/// Which way is up in each cell of one chunk of level 0, and how much it holds.
class CellShapes {
 public:
  /// The lattice must contain the chunk.
  CellShapes(const Lattice& lattice, const ChunkKey& key);

  // Each takes a `cell_index` within the chunk's Lattice::extent.
  Vec3 centre(int index) const {
    const RowShape& row = rows_[std::size_t(index / chunk_size)];
    return row.first_centre + row.step * double(index % chunk_size);
  }
  /// A unit vector.
  Vec3 up(int index) const { return up_at(centre(index)); }
  /// In cubic metres.
  double volume(int index) const {
    return rows_[std::size_t(index / chunk_size)].volume * volume_by_x_[std::size_t(index % chunk_size)];
  }

 private:
  struct RowShape {
    Vec3 first_centre;
    Vec3 step;
    double volume;
  };

  std::array<RowShape, chunk_cells / chunk_size> rows_{};
  std::array<double, chunk_size> volume_by_x_{};
};

}  // namespace terrella
