#pragma once

#include <functional>

#include "render/mesh_arena.hpp"
#include "render/scene.hpp"

namespace terrella {

/// Where a chunk's mesh is, from the eye; shaders/terrain_vertex.glsl says how it is used.
struct ChunkInstance {
  glm::vec4 origin;
  glm::vec4 rest;
};

/// Turns a frame's draw list into indirect draws, for the camera and for each shadow map.
class DrawBatches {
 public:
  /// The draws of one pass, a range for each page of the arena.
  struct Batch {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pages;
    std::size_t triangles = 0;
    std::size_t chunks = 0;
  };
  /// Takes an item, and the bounds of its mesh measured from the eye.
  using Filter = std::function<bool(const DrawItem& item, const Sphere& bounds)>;

  DrawBatches(const Scene& scene, const MeshArena& arena);

  /// Nearest first, so that hidden pixels fail the depth test before they are shaded.
  Batch select(const Filter& wanted);

  const std::vector<ChunkInstance>& instances() const { return instances_; }
  const std::vector<VkDrawIndexedIndirectCommand>& commands() const { return commands_; }

  /// `stream` holds `instances` and `commands` at the two offsets. Returns the number of calls.
  std::size_t record(VkCommandBuffer into, const Batch& batch, bool multi_draw, VkBuffer stream,
                     VkDeviceSize instances_at, VkDeviceSize commands_at) const;

 private:
  struct Entry {
    const DrawItem* item;
    const MeshArena::Placement* placement;
    Sphere bounds;
    float distance;
  };

  const MeshArena& arena_;
  std::vector<Entry> entries_;
  std::vector<ChunkInstance> instances_;  ///< One for each entry.
  std::vector<VkDrawIndexedIndirectCommand> commands_;
};

}  // namespace terrella
