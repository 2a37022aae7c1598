#pragma once

#include "kinds/hex/prism_faces.hpp"

namespace terrella {

/// Turns the faces of prisms into the vertices and triangles of an empty mesh whose origin and step are set. Each list
/// of stacks becomes a part, in order. The block is a `mesh_region` of level 0.
void mesh_prisms(const HexLattice& lattice, const Block& block, std::span<const std::vector<Stack>> parts,
                 ProtoMesh& mesh);

}  // namespace terrella
