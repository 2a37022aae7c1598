#pragma once

#include <cstdint>
#include <memory>
#include <terrella/world/world.hpp>
#include <vector>

namespace terrella {

/// A world's surface as plain meshes, fine near its viewers and coarse far away, for an engine of your own.
///
///     MeshStream stream(world);
///     while (running) {
///       stream.set_viewers({{camera_position}});
///       const MeshStream::Changes changes = stream.update();
///       for (const auto id : changes.removed) my_scene.erase(id);
///       for (const auto& mesh : changes.added) my_scene.insert(mesh.id, mesh);
///     }
///
/// Apply all of each set of changes before drawing. Then, once the coarsest meshes have come, the surface has no gaps,
/// between levels or anywhere else, and each edit appears whole. The sea is no mesh: see World::is_sea.
///
/// Use it from the world's thread. The world must outlive it, and may be moved meanwhile.
class MeshStream {
 public:
  using MeshId = std::uint64_t;

  struct Viewer {
    Vec3 position{};
    /// Cells are at their finest within this many of their widths, and double in size as the distance does. From 4 to
    /// 512; the number of triangles grows with its square.
    double reach = 64;
  };

  struct Mesh {
    MeshId id = 0;  ///< Never 0, and never used again by this stream.
    Vec3 origin{};  ///< Subtract the camera from this before making it a float.
    int level = 0;  ///< 0 is the finest, and each level doubles the width of a cell.
    // One of each for every vertex.
    std::vector<glm::vec3> positions;  ///< In metres from the origin, along the world's axes.
    std::vector<glm::vec3> normals;
    std::vector<Material> materials;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle, anticlockwise from outside.
  };

  /// A mesh never changes: an edit removes it and adds another.
  struct Changes {
    std::vector<MeshId> removed;
    std::vector<Mesh> added;
  };

  /// Meshes are made on `threads` threads of its own; 0 is one for each processor but the caller's.
  explicit MeshStream(World& world, int threads = 0);
  MeshStream(MeshStream&& other) noexcept;
  MeshStream& operator=(MeshStream&& other) noexcept;
  ~MeshStream();

  /// With no viewers, as at first, there is the whole planet at its coarsest. Throws a UsageError for a viewer that is
  /// out of range.
  void set_viewers(const std::vector<Viewer>& viewers);

  /// Call every frame. It works for about `budget` seconds, plus the time to copy the new meshes. Within that,
  /// it helps to mesh a small edit, so that the edit shows at once.
  Changes update(double budget = 0.004);
  /// Works, on this thread too, until the meshes are all that the viewers need.
  Changes finish();
  /// Whether the meshes handed out so far are all that the viewers need, with every edit.
  bool is_complete() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace terrella
