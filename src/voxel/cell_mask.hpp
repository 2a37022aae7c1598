#pragma once

#include "base/bits.hpp"
#include "voxel/chunk.hpp"

namespace terrella {

inline constexpr int chunk_rows = chunk_cells / chunk_size;

/// Some of a chunk's cells: for each row, a bit for each x.
struct CellMask {
  std::array<std::uint16_t, chunk_rows> rows{};

  std::uint16_t& operator[](int row) { return rows.data()[row]; }
  unsigned operator[](int row) const { return rows.data()[row]; }
  bool has(int index) const { return ((*this)[index >> 4] >> (index & 15) & 1) != 0; }
  void add(int index) { add(index >> 4, 1U << (index & 15)); }
  void add(int row, unsigned cells) { (*this)[row] |= std::uint16_t(cells); }
  void remove(int index) { (*this)[index >> 4] &= std::uint16_t(~(1U << (index & 15))); }
  bool empty() const { return *this == CellMask(); }

  void operator|=(const CellMask& other) {
    for (int row = 0; row < chunk_rows; ++row) add(row, other[row]);
  }
  void operator-=(const CellMask& other) {
    for (int row = 0; row < chunk_rows; ++row) (*this)[row] &= std::uint16_t(~other[row]);
  }
  bool operator==(const CellMask&) const = default;

  /// Calls `visit(index)` for each, in order.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (int row = 0; row < chunk_rows; ++row) for_each_bit((*this)[row], [&](int x) { visit(row * chunk_size + x); });
  }
};

/// Those of `within` that are joined along their row to any of `cells`.
constexpr unsigned runs_through(unsigned cells, unsigned within) {
  cells &= within;
  for (unsigned step = 1, up = within, down = within; step < chunk_size; step *= 2) {
    cells |= (cells << step & up) | (cells >> step & down);
    up &= up << step;
    down &= down >> step;
  }
  return cells;
}

inline Cell cell_in(const ChunkKey& key, int index) {
  return {key.patch, key.index() * chunk_size + cell_local(index)};
}

}  // namespace terrella
