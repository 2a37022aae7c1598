#pragma once

#include "kinds/hex/hex_lattice.hpp"
#include "voxel/collider.hpp"

namespace terrella {

/// Gives the faces of prisms that are open to the air.
class HexCollider final : public Collider {
 public:
  /// The lattice must outlive it.
  explicit HexCollider(const HexLattice& lattice) : lattice_(lattice) {}

  void collect_triangles(CellSource& cells, const Capsule& around, std::vector<Triangle>& triangles) const override;

 private:
  const HexLattice& lattice_;
};

}  // namespace terrella
