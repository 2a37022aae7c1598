#pragma once

#include "base/hash.hpp"
#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Sums over triangles, which can be taken mesh by mesh and then added.
struct SurfaceSums {
  /// Each edge adds a hash of its ends, which the same edge walked backward takes away. So this is zero if the surface
  /// is closed and, but for a chance of one in 2^64, only then.
  std::uint64_t open_edges = 0;
  double volume = 0;
  std::size_t triangles = 0;

  void operator+=(const SurfaceSums& other) {
    open_edges += other.open_edges;
    volume += other.volume;
    triangles += other.triangles;
  }

  /// `finest_step` is that of level 0, on whose lattice the vertices of all levels are compared exactly.
  static SurfaceSums of(const ProtoMesh& mesh, unsigned parts, double finest_step) {
    SurfaceSums sums;
    const auto scale = std::int64_t(std::llround(mesh.step / finest_step));
    const auto name = [&](const Vertex& vertex) {
      const glm::i64vec3 at = mesh.steps(vertex) * scale;
      return mix(mix(mix(0, std::uint64_t(at.x)), std::uint64_t(at.y)), std::uint64_t(at.z));
    };
    mesh.for_each_triangle(parts, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
      const std::array names = {name(a), name(b), name(c), name(a)};
      for (std::size_t i = 0; i < 3; ++i) sums.open_edges += mix(names[i], names[i + 1]) - mix(names[i + 1], names[i]);
      const Vec3 corner = mesh.position(a);
      sums.volume += glm::dot(corner, glm::cross(mesh.position(b) - corner, mesh.position(c) - corner)) / 6;
      ++sums.triangles;
    });
    return sums;
  }
};

}  // namespace terrella
