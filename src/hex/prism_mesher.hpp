#pragma once

#include <bitset>

#include "hex/prism_faces.hpp"

namespace terrella {

/// Turns the faces of prisms into the vertices and triangles of a mesh whose origin and step are set.
class PrismMesher {
 public:
  /// The upright line on which the corners of three columns' prisms lie. Its ends, at the chunk's floor and ceiling,
  /// are the nearest points of the lattice of steps, and it runs straight between them, so every chunk that has a
  /// vertex there gives it the same place. Each word is x, y and z in 16 bits apiece.
  struct Upright {
    std::uint64_t foot;
    std::uint64_t rise;       ///< In whole steps for each layer, modulo 2^16.
    std::uint64_t remainder;  ///< In sixteenths.
  };

  /// The block is a `mesh_region` of level 0.
  PrismMesher(const HexKind& kind, const Block& block, ProtoMesh& mesh);

  /// Adds a part for each list of stacks, in order.
  void add(std::span<const std::vector<Stack>> parts);

 private:
  /// Those of a column, with the last also before the first.
  using Uprights = std::array<const Upright*, 7>;

  /// From the sum of the three columns' centres.
  Upright upright_along(const Vec3& direction) const;
  void find_uprights(int z);
  Uprights uprights_of(const Stack& stack);

  const HexKind& kind_;
  const Block& block_;
  ProtoMesh& mesh_;
  double floor_;  ///< In steps from the planet's centre.
  double ceiling_;
  /// Two lie between each four columns. They are worked out a line at a time, when first needed.
  std::array<std::array<std::array<Upright, 2>, Block::max_size - 1>, Block::max_size - 1> uprights_;
  std::bitset<Block::max_size> lines_found_;
  std::array<Upright, 6> odd_uprights_;  ///< Of a column that the lattice does not serve.
};

}  // namespace terrella
