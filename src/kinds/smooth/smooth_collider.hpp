#pragma once

#include "kinds/smooth/cube_lattice.hpp"
#include "voxel/collider.hpp"

namespace terrella {

/// Gives the very triangles that marching cubes draws.
class SmoothCollider final : public Collider {
 public:
  /// The lattice must outlive it.
  explicit SmoothCollider(const CubeLattice& lattice) : lattice_(lattice) {}

  void collect_triangles(CellSource& cells, const Capsule& around, std::vector<Triangle>& triangles) const override;

 private:
  const CubeLattice& lattice_;
};

}  // namespace terrella
