#pragma once

#include <terrella/sim/entities.hpp>

#include "voxel/terrain/ray_cast.hpp"

namespace terrella {

/// An EntityShape where it is in the world.
struct PlacedShape {
  PlacedShape(const EntityShape& shape, const EntityAxes& owners);

  Sphere bounds() const { return {axes.origin, glm::length(size)}; }
  /// Whether a point is inside it, once it has grown by a margin.
  bool holds(const Vec3& point, double margin = 0) const;
  void add_triangles(std::vector<Triangle>& triangles) const;
  /// Where a ray enters it, within a distance.
  std::optional<RayHit> hit_by(const Ray& ray, double max_distance) const;

  Shape form;
  EntityAxes axes;  ///< From its centre.
  Vec3 size;
  /// If it has any, it is the convex solid that they enclose, in the world, and `size` only bounds it.
  std::vector<std::array<Vec3, 3>> faces;
};

}  // namespace terrella
