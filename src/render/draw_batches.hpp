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
  /// Meshes differ in whether they have light and blocks, which are the two lowest of a ShaderVariant's options.
  static constexpr std::size_t mesh_forms = 4;

  struct Entry {
    const DrawItem* item;
    const MeshArena::Placement* placement;
    Sphere bounds;  ///< Measured from the eye.
    float distance;
  };
  /// The draws of one pass: a range for each form of mesh in each page of the arena.
  struct Batch {
    struct Range {
      std::size_t form;
      std::size_t page;
      std::uint32_t first;
      std::uint32_t count;
    };

    std::vector<Range> ranges;
    std::size_t triangles = 0;
    std::size_t chunks = 0;
  };
  /// A buffer that holds `instances` and `commands`.
  struct Source {
    VkBuffer buffer;
    VkDeviceSize instances_at;
    VkDeviceSize commands_at;
    bool has_multi_draw;
  };

  DrawBatches(const Scene& scene, const MeshArena& arena);

  /// Nearest first.
  const std::vector<Entry>& entries() const { return entries_; }
  /// One layer of the meshes that are wanted.
  Batch select(const std::function<bool(const Entry&)>& wanted, ProtoMesh::Layer layer = ProtoMesh::Layer::opaque);

  const std::vector<ChunkInstance>& instances() const { return instances_; }
  const std::vector<VkDrawIndexedIndirectCommand>& commands() const { return commands_; }

  /// Returns the number of calls.
  std::size_t record(VkCommandBuffer into, const Batch& batch, const std::array<vk::Pipeline, mesh_forms>& pipelines,
                     const Source& source) const;

 private:
  const MeshArena& arena_;
  std::vector<Entry> entries_;
  std::vector<ChunkInstance> instances_;  ///< One for each entry.
  std::vector<VkDrawIndexedIndirectCommand> commands_;
};

}  // namespace terrella
