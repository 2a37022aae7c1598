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

DrawBatches::Batch DrawBatches::select(const std::function<bool(const Entry&)>& wanted, ProtoMesh::Layer layer) {
  Batch batch;
  const std::size_t pages = arena_.page_count();
  // Blocks are the nearest, and go first, so that what they hide fails the depth test.
  std::vector<std::vector<VkDrawIndexedIndirectCommand>> groups(mesh_forms * pages);
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    const auto& [item, placement, bounds, distance] = entries_[i];
    if (placement->pieces.back().layer < layer || !wanted(entries_[i])) continue;
    batch.chunks += item->parts & ProtoMesh::body;
    const std::size_t form = std::size_t(placement->has_light) + 2 * std::size_t(placement->has_blocks);
    for (const ProtoMesh::Piece& piece : placement->pieces) {
      if ((item->parts >> piece.part & 1) == 0 || piece.layer != layer) continue;
      groups[(mesh_forms - 1 - form) * pages + placement->page].push_back(
          {piece.index_count, 1, piece.first_index, std::int32_t(piece.first_vertex), i});
      batch.triangles += piece.index_count / 3;
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].empty()) continue;
    batch.ranges.push_back(
        {mesh_forms - 1 - i / pages, i % pages, std::uint32_t(commands_.size()), std::uint32_t(groups[i].size())});
    commands_.insert(commands_.end(), groups[i].begin(), groups[i].end());
  }
  return batch;
}

std::size_t DrawBatches::record(VkCommandBuffer into, const Batch& batch,
                                const std::array<vk::Pipeline, mesh_forms>& pipelines, const Source& source) const {
  constexpr std::uint32_t stride = sizeof(VkDrawIndexedIndirectCommand);
  constexpr std::uint32_t most_per_call = 0xffff;
  std::size_t calls = 0;
  for (const auto& [form, page, first, count] : batch.ranges) {
    const std::array buffers = {arena_.buffer(page), source.buffer};
    const std::array<VkDeviceSize, 2> offsets = {0, source.instances_at};
    vkCmdBindPipeline(into, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[form]);
    vkCmdBindVertexBuffers(into, 0, 2, buffers.data(), offsets.data());
    vkCmdBindIndexBuffer(into, buffers[0], 0, VK_INDEX_TYPE_UINT16);
    for (std::uint32_t i = first; i < first + count; i += source.has_multi_draw ? most_per_call : 1, ++calls) {
      if (source.has_multi_draw) {
        vkCmdDrawIndexedIndirect(into, source.buffer, source.commands_at + VkDeviceSize{i} * stride,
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
