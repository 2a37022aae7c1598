#pragma once

#include "kinds/hex/hex_lattice.hpp"
#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Bit x stands for sample x of a block's row.
using Layers = std::uint32_t;

/// The faces to draw in one column of a block.
struct Stack {
  static constexpr std::size_t top = 6;
  static constexpr std::size_t bottom = 7;

  int y = 0;
  int z = 0;
  /// The walls towards each of the grid's `offsets`, of which a pentagon has only the first five, then the tops and the
  /// bottoms. Bit 0 is the chunk's lowest layer.
  std::array<std::uint16_t, 8> faces{};
  /// What is solid across each side, for shading. The last side is also before the first, and the first after the last.
  std::array<Layers, 8> beside{};
  bool is_pentagon = false;
  bool is_own = true;  ///< If not, the block may lack its neighbours.
};

/// Finds which faces of a chunk's prisms to draw, from its `mesh_region` of level 0.
class PrismFaces {
 public:
  PrismFaces(const HexLattice& lattice, const ChunkKey& key, const Block& block);

  /// Those between the chunk's solid cells and air.
  std::vector<Stack> body() const;

  /// Outlines do not nest, so a seam cannot meet a coarser neighbour edge to edge. It overlaps it instead: the cells
  /// that the face's plane cuts are drawn as a closed wall. `parent`, the `seam_region`, says what is buried anyway.
  std::vector<Stack> seam(int axis, const Block& parent) const;

 private:
  Layers solid(int y, int z) const { return solid_.data()[y + z * Block::max_size]; }
  Layers enclosed(int y, int z) const;
  bool is_pentagon(int y, int z) const;
  Stack& add_own(int y, int z, std::vector<Stack>& stacks) const;

  const HexLattice& lattice_;
  ChunkKey key_;
  const Block& block_;
  bool is_inland_;
  std::array<Layers, Block::max_size * Block::max_size> solid_;
};

}  // namespace terrella
