#include "render/mesh_arena.hpp"

#include <cstring>

namespace terrella {
namespace {

constexpr std::uint32_t page_vertices = 4 << 20;
// Several times the largest mesh that a chunk can have.
constexpr std::size_t staging_bytes = 6 << 20;

Sphere bounds_of(const ProtoMesh& mesh) {
  // A position and what follows it, as one vector. Every processor can compare signed lanes.
  using Lanes [[gnu::vector_size(16)]] = std::int16_t;
  using Halves [[gnu::vector_size(16)]] = std::uint64_t;
  Lanes least = Lanes{} + INT16_MAX;
  Lanes most = Lanes{} + INT16_MIN;
  for (const Vertex& vertex : mesh.vertices) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, &vertex, sizeof bytes);
    const Lanes at = Lanes(Halves{bytes}) ^ INT16_MIN;
    least = at < least ? at : least;
    most = at > most ? at : most;
  }
  const Int3 low = Int3(least[0], least[1], least[2]) - INT16_MIN;
  const Int3 high = Int3(most[0], most[1], most[2]) - INT16_MIN;
  return {(Vec3(mesh.origin) + Vec3(low + high) / 2.0) * mesh.step, glm::length(Vec3(high - low)) / 2 * mesh.step};
}

}  // namespace

MeshArena::MeshArena(const Gpu& gpu) : gpu_(gpu) {
  for (int i = 0; i < 3; ++i) {
    staging_.push_back({GpuBuffer(gpu, staging_bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true), Commands(gpu)});
  }
}

void MeshArena::place(Placement& placement) {
  for (;; ++placement.page) {
    if (placement.page == pages_.size()) {
      constexpr auto usage =
          VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
      pages_.push_back(
          {GpuBuffer(gpu_, page_vertices * sizeof(Vertex), usage, false), RangeAllocator(page_vertices), {}});
    }
    if (const auto start = pages_[placement.page].ranges.allocate(placement.size)) {
      placement.start = *start;
      return;
    }
  }
}

MeshId MeshArena::upload(const ProtoMesh& mesh) {
  const bool has_light = !mesh.light.empty();
  const std::uint32_t stride = has_light ? lit_vertex_bytes : sizeof(Vertex);
  // With room to start at a whole vertex.
  Placement placement = {
      .size = std::uint32_t((mesh.bytes() + sizeof(Vertex) - 1) / sizeof(Vertex) + (has_light ? 1 : 0)),
      .origin = mesh.origin,
      .step = mesh.step,
      .bounds = bounds_of(mesh),
      .has_light = has_light,
      .has_blocks = (mesh.vertices.front().surface >> Vertex::corner_shift & 15) != face_corner::none,
      .sprouts = mesh.sprouts};
  place(placement);
  const std::uint32_t first_vertex = (placement.start * std::uint32_t{sizeof(Vertex)} + stride - 1) / stride;
  const std::size_t vertex_bytes = mesh.vertices.size() * stride;
  for (ProtoMesh::Piece piece : mesh.pieces) {
    piece.first_vertex += first_vertex;
    piece.first_index += (first_vertex * stride + std::uint32_t(vertex_bytes)) / std::uint32_t{sizeof(std::uint16_t)};
    placement.pieces.push_back(piece);
  }

  if (staged_bytes_ + mesh.bytes() > staging_bytes) flush();
  if (staged_bytes_ == 0) staging_[current_].commands.wait();
  std::byte* into = staging_[current_].buffer.data() + staged_bytes_;
  if (!has_light) std::memcpy(into, mesh.vertices.data(), vertex_bytes);
  for (std::size_t i = 0; i < mesh.light.size(); ++i) {
    std::memcpy(into + i * stride, &mesh.vertices[i], sizeof(Vertex));
    std::memcpy(into + i * stride + sizeof(Vertex), &mesh.light[i], sizeof(std::uint32_t));
  }
  std::memcpy(into + vertex_bytes, mesh.indices.data(), mesh.bytes() - vertex_bytes);
  pages_[placement.page].copies.push_back({staged_bytes_, VkDeviceSize{first_vertex} * stride, mesh.bytes()});
  staged_bytes_ += placement.size * sizeof(Vertex);
  vertices_in_use_ += placement.size;
  return placements_.insert(std::move(placement));
}

void MeshArena::release(MeshId mesh) { released_.back().push_back(mesh); }

void MeshArena::flush() {
  if (staged_bytes_ == 0) return;
  Staging& staging = staging_[current_];
  VkCommandBuffer commands = staging.commands.begin();
  for (Page& page : pages_) {
    if (page.copies.empty()) continue;
    vkCmdCopyBuffer(commands, staging.buffer.handle(), page.buffer.handle(), std::uint32_t(page.copies.size()),
                    page.copies.data());
    page.copies.clear();
  }
  after_transfers(commands, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                  VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT);
  staging.commands.submit();
  current_ = (current_ + 1) % staging_.size();
  staged_bytes_ = 0;
}

void MeshArena::begin_frame(std::size_t frames_in_flight) {
  flush();
  released_.emplace_back();
  for (; released_.size() > frames_in_flight + 1; released_.pop_front()) {
    for (const MeshId mesh : released_.front()) {
      const Placement& gone = placement(mesh);
      pages_[gone.page].ranges.free(gone.start, gone.size);
      vertices_in_use_ -= gone.size;
      placements_.erase(mesh);
    }
  }
}

}  // namespace terrella
