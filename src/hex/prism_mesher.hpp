#pragma once

#include "hex/hex_kind.hpp"

namespace terrella {

/// The nearest vertex to a position, on the lattice whose step is `coarseness` of the mesh's own.
inline Int3 quantise(const ProtoMesh& mesh, const Vec3& position, int coarseness = 1) {
  // Adding and taking away 1.5 × 2^52 rounds to a whole number.
  constexpr double rounder = 0x1.8p52;
  const Vec3 whole = (position * (1 / (mesh.step * coarseness)) + rounder) - rounder;
  return Int3(whole * double(coarseness) - Vec3(mesh.origin));
}

/// Builds the parts of a level-0 mesh from a chunk's `mesh_region`.
class PrismMesher {
 public:
  PrismMesher(const HexKind& kind, const ChunkKey& key, const Block& block, ProtoMesh& mesh);

  /// The faces between the chunk's solid cells and air.
  void add_body();

  /// Outlines do not nest, so a seam cannot meet a coarser neighbour edge to edge. It overlaps it instead: the cells
  /// that the face's plane cuts are drawn as a closed wall. `parent`, the `seam_region`, says what is buried anyway.
  void add_seam(int axis, const Block& parent);

 private:
  /// Bit x is set where sample x of a row is solid.
  using Layers = std::uint32_t;

  struct Stack {
    int y, z;
    Around<Vec3> corners;
    Around<Layers> beside;  ///< For shading.
  };

  Layers solid(int y, int z) const { return solid_.data()[y + z * Block::max_size]; }
  Stack stack_at(int y, int z) const;
  void add_caps(const Stack& stack, Layers layers, bool top);
  void add_walls(const Stack& stack, int side, Layers layers);
  Vertex vertex(const Stack& stack, int x) const;
  float tint(const Stack& stack, int x) const;

  const HexKind& kind_;
  ChunkKey key_;
  const Block& block_;
  ProtoMesh& mesh_;
  int part_ = 0;
  std::array<Layers, Block::max_size * Block::max_size> solid_{};
};

}  // namespace terrella
