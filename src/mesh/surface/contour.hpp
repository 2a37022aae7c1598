#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "voxel/proto_mesh.hpp"

namespace terrella {

/// An edge of a cell, by its two corners, lower number first.
using CellEdge = std::array<int, 2>;
/// A face's corners, anticlockwise from outside the cell; -1 ends it early.
using CellFace = std::array<int, 5>;

/// The loops in which a surface meets the faces of a cell, each anticlockwise from the air. Bit i of `solid` is corner
/// i.
///
/// On each face, solid corners are joined only along its edges. That rule looks at the face alone, so two cells always
/// agree about a face that they share, and the whole surface is closed.
struct Contour {
  std::array<CellEdge, 20> edges{};  ///< The crossed edges of every loop, one loop after another.
  std::array<int, 7> loop_ends{};
  int loop_count = 0;

  Contour(std::span<const CellFace> faces, unsigned solid);

  std::span<const CellEdge> loop(int index) const {
    const int first = index == 0 ? 0 : loop_ends.data()[index - 1];
    return {edges.data() + first, edges.data() + loop_ends.data()[index]};
  }
};

/// The triangles of one of the 256 cases of marching cubes (Lorensen and Cline, 1987), as the edges that hold their
/// vertices. Bit 0, 1 or 2 of a corner's number is its x, y or z.
struct CubeCase {
  static constexpr std::size_t max_indices = 15;
  std::array<CellEdge, max_indices> edges{};
  std::size_t index_count = 0;
};

/// Derived from Contour on first use.
const std::array<CubeCase, 256>& cube_cases();

/// Where the surface crosses an edge between two densities, in steps of a cell from the first. It never lands on a
/// corner, so no triangle collapses.
inline int crossing_steps(std::uint8_t from, std::uint8_t to, float level) {
  const float fraction = (level - float(from)) / (float(to) - float(from));
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and the kernel rounds the same way.
  return std::clamp(int(fraction * steps_per_cell + 0.5F), 1, steps_per_cell - 1);
}

}  // namespace terrella
