#pragma once

#include "voxel/block.hpp"
#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Makes triangles to draw from a lattice's samples. Immutable and thread-safe.
class Mesher {
 public:
  virtual ~Mesher() = default;
  /// Meshes a chunk from its Lattice::mesh_region, with seams if its Lattice::seam_region is given.
  virtual ProtoMesh mesh(const ChunkKey& key, const Block& block, const Block* parent) const = 0;
  /// Whether the meshes of a level are flat faces with sharp edges, which share no vertices.
  virtual bool is_faceted(int /*level*/) const { return false; }
};

}  // namespace terrella
