#include "world/nodes_near.hpp"

#include <absl/container/flat_hash_set.h>

namespace terrella {

ChunkKey nearest_chunk(const Lattice& lattice, const Vec3& point) {
  const double distance = glm::length(point);
  if (const ChunkKey own = lattice.cell_at(distance < 1e9 ? point : Vec3(0)).chunk(); lattice.contains(own)) return own;
  // Every lattice has cells at these heights.
  const double height = (distance < lattice.radius() ? 0.8 : 1.6) * lattice.radius();
  return lattice.cell_at((distance < 1e9 ? up_at(point) : Vec3(0, 1, 0)) * height).chunk();
}

Vec3 within_cells(const Lattice& lattice, const Vec3& point) {
  const Sphere bounds = lattice.bounds(nearest_chunk(lattice, point));
  return bounds.distance_to(point) < 0 ? point : bounds.centre;
}

std::vector<ChunkKey> nodes_near(const Lattice& lattice, Sphere sphere, int level) {
  std::vector<ChunkKey> found = {nearest_chunk(lattice, sphere.centre).ancestor(std::min(level, lattice.root_level()))};
  sphere.centre = within_cells(lattice, sphere.centre);
  absl::flat_hash_set<ChunkKey> seen = {found[0]};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Neighbour& next : lattice.neighbours(found[i])) {
      if (seen.insert(next.key).second && lattice.bounds(next.key).touches(sphere)) found.push_back(next.key);
    }
  }
  return found;
}

}  // namespace terrella
