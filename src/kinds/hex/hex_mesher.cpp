#include "kinds/hex/hex_mesher.hpp"

#include "kinds/hex/prism_mesher.hpp"
#include "mesh/surface/marching_cubes.hpp"
#include "mesh/surface/transition.hpp"

namespace terrella {
namespace {

// The nearest vertex to a position, on the lattice whose step is `coarseness` of the mesh's own.
Int3 quantise(const ProtoMesh& mesh, const Vec3& position, int coarseness) {
  // Adding and taking away 1.5 × 2^52 rounds to a whole number.
  constexpr double rounder = 0x1.8p52;
  const Vec3 whole = (position * (1 / (mesh.step * coarseness)) + rounder) - rounder;
  return Int3(whole * double(coarseness) - Vec3(mesh.origin));
}

// Carries a vertex from a block's lattice onto the globe. Its ends are weighted alike from either direction, so chunks
// on the two sides of a seam agree to the bit.
void wrap_onto_globe(const Block& block, const ProtoMesh& mesh, int coarseness, Vertex& vertex) {
  const Int3 steps = vertex.steps();
  const Int3 from = steps / steps_per_cell + 1;
  const Int3 rest = steps % steps_per_cell;
  const double x = double(steps.x) / steps_per_cell + 1;
  const auto at = [&](int dy, int dz) { return block.position(block.row(from.y + dy, from.z + dz), x); };
  const double along = double(rest.y + rest.z) / steps_per_cell;
  vertex.move_to(
      quantise(mesh, at(0, 0) * (1 - along) + at(rest.y != 0 ? 1 : 0, rest.z != 0 ? 1 : 0) * along, coarseness));

  // A gradient is carried by the cofactors of the lattice's axes, taken over the same samples as its differences.
  const glm::vec3 up(block.row(from.y, from.z).axis * (2 * block.spacing));
  const glm::vec3 along_y(at(1, 0) - at(-1, 0));
  const glm::vec3 along_z(at(0, 1) - at(0, -1));
  const glm::vec3 normal = vertex.outward();
  vertex.surface = (vertex.surface & ~Vertex::normal_mask) |
                   pack_normal(glm::cross(along_y, along_z) * normal.x + glm::cross(along_z, up) * normal.y +
                               glm::cross(up, along_y) * normal.z);
}

}  // namespace

ProtoMesh HexMesher::mesh(const ChunkKey& key, const Block& block, const Block* parent) const {
  ProtoMesh made;
  made.step = lattice_.spacing(key.level) / steps_per_cell;
  made.origin = glm::i64vec3(lattice_.bounds(key).centre / made.step) - std::int64_t{0x8000};
  const PlaceVertex place = [&](const Block& source, Vertex& vertex) {
    wrap_onto_globe(source, made, &source == parent ? 2 : 1, vertex);
  };

  if (key.level == 0) {
    const PrismFaces faces(lattice_, key, block);
    std::vector<std::vector<Stack>> parts;
    parts.reserve(ProtoMesh::part_count);
    parts.push_back(faces.body());
    for (int axis = 0; parent != nullptr && axis < 3; ++axis) parts.push_back(faces.seam(axis, *parent));
    mesh_prisms(lattice_, block, parts, made);
    for (int axis = 0; parent != nullptr && lattice_.extent(key) == Int3(chunk_size) && axis < 3; ++axis)
      add_transition_cells(key, axis, block, *parent, true, place, made);
  } else {
    march_cubes(block, surface_level, made);
    for (Vertex& vertex : made.vertices) wrap_onto_globe(block, made, 1, vertex);
    for (int axis = 0; parent != nullptr && axis < 3; ++axis) {
      add_transition_cells(key, axis, block, *parent, false, place, made);
    }
  }
  return made;
}

}  // namespace terrella
