#include "kinds/smooth/smooth_mesher.hpp"

#include "mesh/surface/marching_cubes.hpp"
#include "mesh/surface/transition.hpp"

namespace terrella {

ProtoMesh SmoothMesher::mesh(const ChunkKey& key, const Block& block, const Block* parent) const {
  ProtoMesh made;
  made.origin = glm::i64vec3(key.index()) * std::int64_t{chunk_size} * std::int64_t{steps_per_cell};
  made.step = lattice_.spacing(key.level) / steps_per_cell;
  march_cubes(block, surface_level, made);
  if (parent == nullptr) return made;
  const PlaceVertex place = [parent](const Block& source, Vertex& vertex) {
    if (&source == parent) vertex.move_to(vertex.steps() * 2);
  };
  for (int axis = 0; axis < 3; ++axis) add_transition_cells(key, axis, block, *parent, false, place, made);
  return made;
}

}  // namespace terrella
