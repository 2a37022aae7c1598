#include "mesh/stale_meshes.hpp"

namespace terrella {
namespace {

// A mesh reads two cells past its chunk, and its seams as far into the parent's level.
constexpr int body_margin = 2;
constexpr int seam_margin = 4;

// A set of a chunk's faces has a bit for the low and the high face of each axis.
unsigned faces_towards(const Int3& side) {
  unsigned faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (side[axis] != 0) faces |= 1U << (2 * axis + (side[axis] > 0 ? 1 : 0));
  }
  return faces;
}

unsigned faces_crossed(const CellBox& cells, int margin) {
  return faces_towards(glm::min(cells.low - margin, 0)) |
         faces_towards(glm::max(cells.high + margin - (chunk_size - 1), 0));
}

bool includes(unsigned faces, unsigned others) { return (faces & others) == others; }

}  // namespace

void StaleMeshes::mark(const ChunkKey& key, MeshPortion changed) {
  const auto [entry, is_new] = changes_.try_emplace(key, changed);
  entry->second = std::max(entry->second, changed);
  if (is_new) on_stale_(key);
}

void StaleMeshes::mark_readers(const ChunkKey& key, const CellBox& cells) {
  mark(key, MeshPortion::mesh);
  const unsigned for_bodies = faces_crossed(cells, body_margin);
  const unsigned for_seams = faces_crossed(cells, seam_margin);
  // In heavy editing the same chunks change again and again, and their neighbours are marked already.
  if (!spread_.insert({key, for_bodies, for_seams}).second) return;
  for (const Neighbour& next : lattice_.neighbours(key)) {
    const unsigned between = faces_towards(next.side);
    if (!includes(for_seams, between)) continue;
    // Another patch's lattice lies askew, so its meshes reach further at the corners.
    const bool reaches_body = includes(for_bodies, between) || next.key.patch != key.patch;
    mark(next.key, reaches_body ? MeshPortion::mesh : MeshPortion::seams);
  }
}

StaleMeshes::Changes StaleMeshes::take() {
  spread_.clear();
  return std::exchange(changes_, {});
}

}  // namespace terrella
