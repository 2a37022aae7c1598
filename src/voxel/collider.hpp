#pragma once

#include <array>
#include <span>
#include <vector>

#include "voxel/chunk.hpp"

namespace terrella {

/// A piece of the ground's surface, anticlockwise from outside.
struct Triangle {
  std::array<Vec3, 3> corners;
  Cell cell;  ///< The solid cell behind it.
  Material material;
};

/// Gives the cells of level 0, as they are now.
class CellSource {
 public:
  virtual ~CellSource() = default;
  virtual Voxel voxel(const Cell& cell) = 0;
  /// A run of cells along x.
  virtual void read(const Cell& first, std::span<Voxel> voxels) = 0;
};

/// Makes triangles to walk on, and to cast rays at, from a lattice's cells. Immutable and thread-safe.
class Collider {
 public:
  virtual ~Collider() = default;
  /// Appends the surface within a capsule a few cells long, and perhaps some beyond it.
  virtual void collect_triangles(CellSource& cells, const Capsule& around, std::vector<Triangle>& triangles) const = 0;
};

}  // namespace terrella
