#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <glm/ext/vector_int3_sized.hpp>
#include <vector>

#include "voxel/chunk.hpp"

namespace terrella {

/// Vertices lie on a lattice with this many steps to a cell of their level. It is shared by all chunks, and each
/// level's is part of the one below, so a vertex that two meshes share is the same point in both, exactly.
inline constexpr int steps_per_cell = 512;

/// Which corner of a block's face a vertex is, so that a shader can find the face's edges.
namespace face_corner {
inline constexpr unsigned none = 0;
inline constexpr unsigned hexagon = 1;    ///< And the next five.
inline constexpr unsigned wall = 7;       ///< And the next three, anticlockwise from the lower left.
inline constexpr unsigned pentagon = 11;  ///< And the next four.
}  // namespace face_corner

/// Ten bits for each of two octahedral coordinates (Cigolle et al., "A Survey of Efficient Representations for
/// Independent Unit Vectors", 2014). The vector may have any length.
inline std::uint32_t pack_normal(const glm::vec3& normal) {
  const float scale = 1 / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z) + 1e-20F);
  const float x = normal.x * scale;
  const float y = normal.y * scale;
  // The lower half folds outward by as much as it lies below.
  const float fold = (std::abs(normal.z) - normal.z) * 0.5F * scale;
  const auto bits = [fold](float value) {
    return std::uint32_t(int((value + std::copysign(fold, value)) * 511 + 511.5F));
  };
  return bits(x) | bits(y) << 10;
}

struct Vertex {
  static constexpr std::uint32_t normal_mask = 0xfffff;
  static constexpr int corner_shift = 20;
  static constexpr int shade_shift = 24;

  std::array<std::uint16_t, 3> at;  ///< In steps from the mesh's origin.
  Material material;
  std::int8_t shore;      ///< Negative where the natural ground is under the sea.
  std::uint32_t surface;  ///< The packed normal, then a face_corner, then a byte of brightness for occlusion and tint.

  Int3 steps() const { return {at[0], at[1], at[2]}; }
  void move_to(const Int3& to) { at = {std::uint16_t(to.x), std::uint16_t(to.y), std::uint16_t(to.z)}; }

  glm::vec3 normal() const { return glm::normalize(outward()); }
  /// The same way, but not of unit length.
  glm::vec3 outward() const {
    const float u = float(surface & 1023) / 511 - 1;
    const float v = float(surface >> 10 & 1023) / 511 - 1;
    const float z = 1 - std::abs(u) - std::abs(v);
    return z < 0 ? glm::vec3(std::copysign(1 - std::abs(v), u), std::copysign(1 - std::abs(u), v), z)
                 : glm::vec3(u, v, z);
  }

  bool operator==(const Vertex&) const = default;
};
static_assert(sizeof(Vertex) == 12);

/// A place from which grass, leaves or pebbles are drawn.
struct Sprout {
  Vertex at;
  std::uint32_t light = 0;

  bool operator==(const Sprout&) const = default;
};

/// A chunk's triangles, anticlockwise from outside, as plain data.
///
/// Part 0 is the body. Part 1 + a is the seam on the face along axis a that the chunk shares with its parent: it closes
/// the gap to a neighbour of the parent's level, and is drawn only beside one.
struct ProtoMesh {
  static constexpr int part_count = 4;
  static constexpr unsigned body = 1;
  static constexpr unsigned seam(int axis) { return 2U << axis; }

  /// Only a dressed mesh has the last two, in this order. A liquid's vertices have its LiquidKind for a material, and
  /// are cut off where their `shore` is positive.
  enum class Layer : std::uint8_t { opaque, clear, liquid };

  /// Indices are 16 bits, and count from the first vertex of their piece. A part may need several.
  struct Piece {
    int part = 0;
    std::uint32_t first_vertex = 0;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    Layer layer = Layer::opaque;

    bool operator==(const Piece&) const = default;
  };

  glm::i64vec3 origin{};  ///< In steps from the planet's centre.
  double step = 0;        ///< In metres.
  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> indices;
  std::vector<Piece> pieces;
  // Only a dressed mesh has these.
  std::vector<std::uint32_t> light{};  ///< A LightLevel for each vertex, from the lowest byte, unless all are dark.
  std::vector<Sprout> sprouts{};

  bool empty() const { return indices.empty(); }
  std::size_t bytes() const {
    return vertices.size() * sizeof(Vertex) + light.size() * sizeof(std::uint32_t) +
           indices.size() * sizeof(std::uint16_t);
  }
  glm::i64vec3 steps(const Vertex& vertex) const { return origin + glm::i64vec3(vertex.steps()); }
  Vec3 position(const Vertex& vertex) const { return Vec3(steps(vertex)) * step; }

  /// Makes room in a part for a polygon of so many vertices, which the caller then appends, and adds its triangles as a
  /// fan.
  void add_polygon(int part, int corners) {
    if (pieces.empty() || pieces.back().part != part || vertices.size() - pieces.back().first_vertex > 65'000) {
      pieces.push_back({part, std::uint32_t(vertices.size()), std::uint32_t(indices.size()), 0});
    }
    const auto first = int(vertices.size() - pieces.back().first_vertex);
    for (int i = 2; i < corners; ++i) {
      for (const int index : {first, first + i - 1, first + i}) indices.push_back(std::uint16_t(index));
    }
    pieces.back().index_count += std::uint32_t(3 * (corners - 2));
  }

  /// Calls `visit(a, b, c)` with the vertices of each triangle of the parts in a mask.
  template <typename Visit>
  void for_each_triangle(unsigned parts, Visit&& visit) const {
    for (const Piece& piece : pieces) {
      if ((parts >> piece.part & 1) == 0) continue;
      const Vertex* base = vertices.data() + piece.first_vertex;
      for (std::size_t i = piece.first_index; i < piece.first_index + piece.index_count; i += 3) {
        visit(base[indices[i]], base[indices[i + 1]], base[indices[i + 2]]);
      }
    }
  }

  bool operator==(const ProtoMesh&) const = default;
};

}  // namespace terrella
