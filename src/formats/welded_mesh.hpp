#pragma once

#include <absl/container/flat_hash_map.h>

#include "terrain/proto_mesh.hpp"

namespace terrella {

/// Chunk meshes of one level, joined into one mesh that has each vertex once.
class WeldedMesh {
 public:
  struct Point {
    glm::vec3 position;
    Material material;
  };

  WeldedMesh() = default;
  /// Positions are measured from `origin`: x to the frame's east, y up and z to its south.
  WeldedMesh(const Vec3& origin, const LocalFrame& frame)
      : origin_(origin), axes_{frame.east, frame.up, -frame.north} {}

  /// Adds a mesh's body.
  void add(const ProtoMesh& mesh);

  const std::vector<Point>& points() const { return points_; }
  const std::vector<std::array<std::uint32_t, 3>>& triangles() const { return triangles_; }

 private:
  Vec3 origin_{};
  std::array<Vec3, 3> axes_ = {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};
  /// By the low bits of the lattice position, which no mesh small enough to write can repeat.
  absl::flat_hash_map<std::array<std::uint32_t, 3>, std::uint32_t> numbers_;
  std::vector<Point> points_;
  std::vector<std::array<std::uint32_t, 3>> triangles_;
};

}  // namespace terrella
