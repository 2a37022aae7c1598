#include "render/draw_batches.hpp"

#include <algorithm>

namespace terrella {

DrawBatches::DrawBatches(const Scene& scene, const MeshArena& arena) : arena_(arena) {
  const Vec3& eye = scene.camera.position;
  const Horizon horizon(*scene.parts, eye);
  for (const DrawItem& item : scene.meshes->draw_list()) {
    const MeshArena::Placement& placement = arena.placement(item.mesh);
    if (!item.near_edits && horizon.hides(placement.bounds)) continue;
    const Sphere bounds = {placement.bounds.centre - eye, placement.bounds.radius};
    entries_.push_back({&item, &placement, bounds, float(glm::length(bounds.centre))});
  }
  std::ranges::sort(entries_, {}, &Entry::distance);

  // The eye is subtracted in doubles, and as whole steps, before anything becomes a float.
  const double cell = scene.parts->lattice().cell_size();
  const Vec3 eye_in_cells = eye / cell;
  instances_.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    const double step = entry.placement->step / cell;
    const Vec3 whole = glm::floor(eye_in_cells / step);
    instances_.push_back(
        {{Vec3(entry.placement->origin) - whole, step}, {whole * step - eye_in_cells, int(entry.item->fade)}});
  }
}

DrawBatches::Batch DrawBatches::select(const Filter& wanted) {
  Batch batch;
  for (std::size_t page = 0; page < arena_.page_count(); ++page) {
    const auto first = std::uint32_t(commands_.size());
    for (std::uint32_t i = 0; i < entries_.size(); ++i) {
      const auto& [item, placement, bounds, distance] = entries_[i];
      if (placement->page != page || !wanted(*item, bounds)) continue;
      batch.chunks += item->parts & ProtoMesh::body;
      for (const ProtoMesh::Piece& piece : placement->pieces) {
        if ((item->parts >> piece.part & 1) == 0) continue;
        commands_.push_back({piece.index_count, 1, piece.first_index, std::int32_t(piece.first_vertex), i});
        batch.triangles += piece.index_count / 3;
      }
    }
    batch.pages.emplace_back(first, std::uint32_t(commands_.size()) - first);
  }
  return batch;
}

std::size_t DrawBatches::record(VkCommandBuffer into, const Batch& batch, bool multi_draw, VkBuffer stream,
                                VkDeviceSize instances_at, VkDeviceSize commands_at) const {
  constexpr std::uint32_t stride = sizeof(VkDrawIndexedIndirectCommand);
  constexpr std::uint32_t most_per_call = 0xffff;
  std::size_t calls = 0;
  for (std::size_t page = 0; page < batch.pages.size(); ++page) {
    const auto [first, count] = batch.pages[page];
    if (count == 0) continue;
    const std::array buffers = {arena_.buffer(page), stream};
    const std::array<VkDeviceSize, 2> offsets = {0, instances_at};
    vkCmdBindVertexBuffers(into, 0, 2, buffers.data(), offsets.data());
    vkCmdBindIndexBuffer(into, buffers[0], 0, VK_INDEX_TYPE_UINT16);
    for (std::uint32_t i = first; i < first + count; i += multi_draw ? most_per_call : 1, ++calls) {
      if (multi_draw) {
        vkCmdDrawIndexedIndirect(into, stream, commands_at + VkDeviceSize{i} * stride,
                                 std::min(first + count - i, most_per_call), stride);
      } else {
        const VkDrawIndexedIndirectCommand& draw = commands_[i];
        vkCmdDrawIndexed(into, draw.indexCount, 1, draw.firstIndex, draw.vertexOffset, draw.firstInstance);
      }
    }
  }
  return calls;
}

}  // namespace terrella
