#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "voxel/chunk.hpp"

namespace terrella {

/// A mesh for a file. It has each position once, and its triangles are anticlockwise from outside.
struct SolidMesh {
  struct Point {
    glm::vec3 position;
    Material material;
  };
  using Corners = std::array<std::uint32_t, 3>;

  std::vector<Point> points;
  std::vector<Corners> triangles;
  /// For blocks, whose faces are flat and of one material: that of each triangle. Otherwise empty.
  std::vector<Material> face_materials;

  bool is_faceted() const { return !face_materials.empty(); }
  Material material_of(std::size_t triangle) const {
    if (is_faceted()) return face_materials[triangle];
    const auto corner = [&](std::size_t i) { return points[triangles[triangle][i]].material; };
    return corner(1) == corner(2) ? corner(1) : corner(0);
  }
  /// Twice as long as the triangle's area.
  Vec3 across(const Corners& corners) const {
    const Vec3 first(points[corners[0]].position);
    return glm::cross(Vec3(points[corners[1]].position) - first, Vec3(points[corners[2]].position) - first);
  }
};

/// Keeps about a share of the triangles, or more if fewer would spoil the shape. A closed mesh stays closed.
void simplify(SolidMesh& mesh, double share);

/// Leaves every edge of a closed mesh with exactly two triangles. Where more met, as between blocks that touch along an
/// edge alone, the surfaces are drawn apart there by a hair.
void separate_shared_edges(SolidMesh& mesh);

}  // namespace terrella
