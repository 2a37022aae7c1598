#include "voxel/cell_graph.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Calls `visit(number, first cell)` for each row of a chunk.
template <typename Visit>
void for_each_row_of(const Lattice& lattice, const ChunkKey& key, Visit&& visit) {
  const Int3 extent = lattice.extent(key);
  for_each_point(Int3(0), {0, extent.y - 1, extent.z - 1}, [&](const Int3& local) {
    visit(std::size_t(cell_index(local) / chunk_size), Cell{key.patch, key.index() * chunk_size + local});
  });
}

}  // namespace

CellGraph::CellGraph(const Lattice& lattice, const ChunkKey& key)
    : chunks_{key},
      before_(place_of(lattice, ChunkKey::of(key.patch, 0, key.index() - Int3(1, 0, 0)))),
      after_(place_of(lattice, ChunkKey::of(key.patch, 0, key.index() + Int3(1, 0, 0)))) {
  for_each_row_of(lattice, key, [&](std::size_t number, const Cell& first) {
    Sides& sides = rows_[number];
    for (const Cell& next : lattice.cells_beside(first)) {
      const int place = place_of(lattice, next.chunk());
      if (place < 0) continue;
      sides.chunk[sides.count] = std::uint8_t(place);
      sides.row[sides.count++] = std::uint8_t(next.index() / chunk_size);
    }
  });
}

// Adds the chunk if it is new. Gives -1 for one outside the planet.
int CellGraph::place_of(const Lattice& lattice, const ChunkKey& key) {
  const auto place = std::ranges::find(chunks_, key) - chunks_.begin();
  if (place < std::ssize(chunks_)) return int(place);
  if (!lattice.contains(key)) return -1;
  chunks_.push_back(key);
  return int(place);
}

CellShapes::CellShapes(const Lattice& lattice, const ChunkKey& key) {
  for_each_row_of(lattice, key, [&](std::size_t number, const Cell& first) {
    const Row row = lattice.row(first.patch, 0, first.at.y, first.at.z);
    const Vec3 step = row.axis * lattice.cell_size();
    rows_[number] = {row.origin + step * double(first.at.x), step, lattice.volume_by_row(first)};
  });
  for (int x = 0; x < chunk_size; ++x) volume_by_x_[std::size_t(x)] = lattice.volume_by_x(key.x * chunk_size + x);
}

}  // namespace terrella
