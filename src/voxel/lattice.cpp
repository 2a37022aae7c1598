#include "voxel/lattice.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstring>

namespace terrella {

std::vector<ChunkKey> Lattice::children(const ChunkKey& key) const {
  std::vector<ChunkKey> keys(8);
  for (int octant = 0; octant < 8; ++octant) keys[std::size_t(octant)] = key.child(octant);
  return keys;
}

Sphere Lattice::bounds(const ChunkKey& key) const {
  Sphere sphere = bounds(Region{key.patch, key.level, key.index() * chunk_size + mesh_shift_, chunk_size + 1});
  sphere.radius += 1.5 * cell_size_;
  return sphere;
}

Sphere Lattice::bounds(const ChunkKey& key, const CellBox& cells) const {
  std::array<Vec3, 8> corners{};
  Sphere sphere;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    corners[i] =
        centre({key.patch, key.index() * chunk_size + cells.low + (cells.high - cells.low) * corner_of(int(i))});
    sphere.centre += corners[i] / 8.0;
  }
  for (const Vec3& corner : corners) sphere.radius = std::max(sphere.radius, glm::distance(sphere.centre, corner));
  sphere.radius += std::numbers::sqrt3 * cell_size_;
  return sphere;
}

std::vector<ChunkKey> Lattice::chunks_within(const Sphere& sphere) const {
  std::vector<ChunkKey> found;
  const ChunkKey start = cell_at(sphere.centre).chunk();
  if (contains(start)) {
    // Spreading out from the middle costs less than coming down through every level of a large planet.
    absl::flat_hash_set<ChunkKey> seen = {start};
    found.push_back(start);
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Neighbour& next : neighbours(found[i])) {
        if (seen.insert(next.key).second && bounds(next.key).touches(sphere)) found.push_back(next.key);
      }
    }
    return found;
  }
  for (std::vector<ChunkKey> open = roots(); !open.empty();) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!bounds(key).touches(sphere)) continue;
    if (key.level == 0) {
      found.push_back(key);
    } else {
      std::ranges::copy(children(key), std::back_inserter(open));
    }
  }
  return found;
}

Region Lattice::mesh_region(const ChunkKey& key) const {
  return {key.patch, key.level, key.index() * chunk_size + mesh_shift_ - 1, Block::max_size};
}

Region Lattice::seam_region(const ChunkKey& key) const {
  return {key.patch, key.level + 1, key.index() * (chunk_size / 2) + mesh_shift_ - 1, chunk_size / 2 + 3};
}

void Lattice::lay_out(const Region& region, Block& block) const {
  block.region = region;
  block.spacing = spacing(region.level);
  for_each_row(region.size, [&](int y, int z) {
    block.row(y, z) = row(region.patch, region.level, region.first.y + y, region.first.z + z);
  });
}

Chunk Lattice::chunk_in(const Block& block, const ChunkKey& key) const {
  Cells cells{};
  const Int3 size = extent(key);
  const int first = Block::offset(key.index() * chunk_size - block.region.first);
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      std::memcpy(cells.density.data() + cell_index({0, y, z}), &block.density[first + Block::offset(0, y, z)],
                  chunk_size);
      std::memcpy(cells.material.data() + cell_index({0, y, z}), &block.material[first + Block::offset(0, y, z)],
                  chunk_size);
    }
  }
  return Chunk(cells);
}

}  // namespace terrella
