#pragma once

#include <absl/container/flat_hash_map.h>

#include "exchange/meshes/solid_mesh.hpp"
#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Where a file's origin and axes lie in the world.
struct FileFrame {
  Vec3 origin{};
  std::array<Vec3, 3> axes = {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};

  glm::vec3 turn(const Vec3& vector) const {
    return {glm::dot(vector, axes[0]), glm::dot(vector, axes[1]), glm::dot(vector, axes[2])};
  }
  glm::vec3 place(const Vec3& position) const { return turn(position - origin); }
};

/// Joins chunk meshes of one level into one mesh that has each vertex once.
class MeshWelder {
 public:
  /// `faceted` is for the meshes of blocks.
  explicit MeshWelder(const FileFrame& frame = {}, bool faceted = false) : frame_(frame), faceted_(faceted) {}

  /// Adds a mesh's body.
  void add(const ProtoMesh& mesh);
  SolidMesh finish() && { return std::move(solid_); }

 private:
  FileFrame frame_;
  bool faceted_;
  /// By the low bits of the lattice position, which no mesh small enough to write can repeat.
  absl::flat_hash_map<std::array<std::uint32_t, 3>, std::uint32_t> numbers_;
  SolidMesh solid_;
};

}  // namespace terrella
