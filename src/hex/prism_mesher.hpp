#pragma once

#include <bitset>

#include "hex/prism_faces.hpp"

namespace terrella {

/// Turns the faces of prisms into the vertices and triangles of a mesh whose origin and step are set.
class PrismMesher {
 public:
  /// The block is a `mesh_region` of level 0.
  PrismMesher(const HexKind& kind, const Block& block, ProtoMesh& mesh);

  /// Parts are added in order.
  void add(int part, std::span<const Stack> stacks);

 private:
  /// A column's corners, with the first repeated after the last.
  using Corners = std::array<const Vec3*, 7>;
  struct Pen;

  Corners corners_of(const Stack& stack);
  void find_corners(int z);
  template <int Sides>
  void draw(const Stack& stack, const Corners& corners, Pen& pen) const;

  const HexKind& kind_;
  const Block& block_;
  ProtoMesh& mesh_;
  /// In steps, to the floor of each layer.
  std::array<double, Block::max_size> radii_;
  /// Two corners lie between each four columns. They are worked out a line at a time, when first needed.
  std::array<std::array<std::array<Vec3, 2>, Block::max_size - 1>, Block::max_size - 1> corners_;
  std::bitset<Block::max_size> lines_found_;
  Around<Vec3> odd_corners_;  ///< Of a column that the lattice does not serve.
};

}  // namespace terrella
