#pragma once

#include "voxel/cell_mask.hpp"
#include "voxel/lattice.hpp"

namespace terrella {

/// Calls `visit(row number, row)` for each row of a chunk of level 0, with the row's origin at its first cell.
template <typename Visit>
void for_each_row_in(const Lattice& lattice, const ChunkKey& key, Visit&& visit) {
  const Int3 first = key.index() * chunk_size;
  const Int3 extent = lattice.extent(key);
  for_each_point(Int3(0), {0, extent.y - 1, extent.z - 1}, [&](const Int3& local) {
    Row row = lattice.row(key.patch, 0, first.y + local.y, first.z + local.z);
    row.origin += row.axis * (first.x * lattice.cell_size());
    visit(cell_index(local) / chunk_size, row);
  });
}

/// The cells of a chunk whose centres are in a sphere, and pass `test(centre)`.
template <typename Test>
CellMask cells_within(const Lattice& lattice, const ChunkKey& key, const Sphere& sphere, Test&& test) {
  CellMask cells;
  for_each_row_in(lattice, key, [&](int number, const Row& row) {
    const auto [from, to] = row.span_within(sphere, lattice.cell_size(), 0, chunk_size);
    for (int x = from; x < to; ++x) {
      const Vec3 centre = row.origin + row.axis * (x * lattice.cell_size());
      if (sphere.distance_to(centre) <= 0 && test(centre)) cells.add(number * chunk_size + x);
    }
  });
  return cells;
}

inline CellMask cells_within(const Lattice& lattice, const ChunkKey& key, const Sphere& sphere) {
  return cells_within(lattice, key, sphere, [](const Vec3&) { return true; });
}

/// The cells that share a face with one. They may lie outside the planet.
inline absl::InlinedVector<Cell, 8> cells_around(const Lattice& lattice, const Cell& cell) {
  absl::InlinedVector<Cell, 8> cells = {{cell.patch, cell.at - Int3(1, 0, 0)}, {cell.patch, cell.at + Int3(1, 0, 0)}};
  for (const Cell& next : lattice.cells_beside(cell)) cells.push_back(next);
  return cells;
}

}  // namespace terrella
