#pragma once

#include <absl/container/inlined_vector.h>

#include <deque>

#include "base/range_allocator.hpp"
#include "mesh/mesh_repository.hpp"
#include "render/vulkan/resources.hpp"

namespace terrella {

/// Keeps chunk meshes in a few large buffers in the GPU's own memory, so that each buffer is drawn with one call.
class MeshArena final : public MeshDevice {
 public:
  /// Where a mesh is. Ranges are counted in vertices; the indices follow them.
  struct Placement {
    std::size_t page = 0;
    std::uint32_t start = 0;
    std::uint32_t size = 0;
    glm::i64vec3 origin{};
    double step = 0;
    Sphere bounds;  ///< Of the vertices.
    /// With vertices and indices counted from the start of the page.
    absl::InlinedVector<ProtoMesh::Piece, ProtoMesh::part_count> pieces;
    bool has_light = false;  ///< Then each vertex has its light after it, and they are counted in that larger size.
    bool has_blocks = false;
    std::vector<Sprout> sprouts{};
  };

  static constexpr std::uint32_t lit_vertex_bytes = sizeof(Vertex) + sizeof(std::uint32_t);

  explicit MeshArena(const Gpu& gpu);
  ~MeshArena() override { gpu_.wait_idle(); }

  MeshId upload(const ProtoMesh& mesh) override;
  void release(MeshId mesh) override;
  bool wants_dressing() const override { return true; }

  /// Sends off the uploads so far, ahead of a new frame, and reuses what was released `frames_in_flight` frames ago.
  void begin_frame(std::size_t frames_in_flight);

  const Placement& placement(MeshId mesh) const { return *placements_.find(mesh); }
  std::size_t page_count() const { return pages_.size(); }
  VkBuffer buffer(std::size_t page) const { return pages_[page].buffer.handle(); }
  std::size_t bytes_in_use() const { return vertices_in_use_ * sizeof(Vertex); }

 private:
  struct Page {
    GpuBuffer buffer;
    RangeAllocator ranges;
    std::vector<VkBufferCopy> copies;
  };
  struct Staging {
    GpuBuffer buffer;
    Commands commands;
  };

  void place(Placement& placement);
  void flush();

  const Gpu& gpu_;
  std::vector<Page> pages_;
  SlotPool<Placement> placements_;
  std::deque<std::vector<MeshId>> released_{1};  ///< For each recent frame.
  std::vector<Staging> staging_;
  std::size_t current_ = 0;
  std::size_t staged_bytes_ = 0;
  std::size_t vertices_in_use_ = 0;
};

}  // namespace terrella
