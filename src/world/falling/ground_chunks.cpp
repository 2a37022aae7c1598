#include "world/falling/ground_chunks.hpp"

#include "world/falling/slump.hpp"

namespace terrella {
namespace {

using MaterialRow [[gnu::vector_size(chunk_size)]] = std::uint8_t;

template <typename Lanes>
std::uint16_t bits_of(Lanes lanes) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
  return std::uint16_t(top_bits(halves[0]) | top_bits(halves[1]) << 8);
}

}  // namespace

GroundChunk::GroundChunk(const Lattice& lattice, const ChunkKey& key)
    : graph(lattice, key),
      height(glm::length(lattice.bounds(key).centre) / lattice.cell_size()),
      up(lattice.has_plumb_rows() ? Vec3(1, 0, 0) : up_at(lattice.bounds(key).centre)),
      links(graph.chunks().size()) {}

GroundChunk& GroundChunks::operator[](const ChunkKey& key) {
  std::unique_ptr<GroundChunk>& chunk = chunks_[key];
  if (!chunk) chunk = std::make_unique<GroundChunk>(terrain_.lattice(), key);
  if (!chunk->is_read) read(*chunk);
  return *chunk;
}

void GroundChunks::read(GroundChunk& chunk) {
  const Chunk& cells = terrain_.chunk(chunk.key());
  const Int3 extent = terrain_.lattice().extent(chunk.key());
  const int rows = extent.y * extent.z;
  bool is_all_rock = rows == chunk_rows;
  for (int row = 0; row < rows; ++row) {
    const auto materials = std::bit_cast<MaterialRow>(cells.row(row * chunk_size).material);
    const auto is = [&materials](auto... any) { return bits_of(((materials == std::uint8_t(any)) | ...)); };
    chunk.solid[row] = std::uint16_t(~is(Material::air));
    chunk.anchors[row] = is(Material::bedrock);
    chunk.trunk[row] = is(Material::trunk);
    chunk.foliage[row] = is(Material::leaves, Material::needles, Material::amber_leaves);
    chunk.loose[row] = std::apply(is, loose_materials);
    is_all_rock = is_all_rock && chunk.solid[row] == UINT16_MAX;
  }
  if (is_all_rock) chunk.anchors = chunk.solid;
  const CellMask barred = notes_.protected_in(terrain_.lattice(), chunk.key());
  for (int row = 0; row < rows; ++row) chunk.anchors.add(row, barred[row] & chunk.solid[row]);
  chunk.is_read = true;
}

void GroundChunks::cells_changed(const ChunkKey& key, const CellBox& /*cells*/) {
  if (const auto found = chunks_.find(key); found != chunks_.end()) found->second->is_read = false;
}

void GroundChunks::tidy() {
  constexpr std::size_t most_chunks = 2048;
  if (std::exchange(regions_revision_, notes_.regions_revision()) != notes_.regions_revision() ||
      chunks_.size() > most_chunks)
    chunks_.clear();
}

}  // namespace terrella
