#include <set>

#include "ui/play/models.hpp"
#include "world/falling/loose_piece.hpp"

namespace terrella {

std::shared_ptr<const ModelData> piece_model(const TerrainReader& terrain, std::span<const std::uint8_t> look) {
  constexpr std::size_t most_vertices = 1'000'000;
  const Lattice& lattice = terrain.lattice();
  const std::optional<PieceLook> piece = PieceLook::read(look, lattice);
  if (!piece) return nullptr;
  std::map<ChunkKey, Chunk> chunks;
  std::set<ChunkKey> meshed;
  for (const auto& [key, writes] : piece->cells.chunks) {
    chunks[key] = Chunk().with(writes);
    meshed.insert(key);
    for (const Neighbour& next : lattice.neighbours(key)) meshed.insert(next.key);
  }
  ModelMesh mesh;
  const auto block = std::make_unique<Block>();
  for (const ChunkKey& key : meshed) {
    lattice.lay_out(lattice.mesh_region(key), *block);
    block->density = block->material = {};
    bool has_any = false;
    for_each_run(*block, [&](const ChunkKey& owner, int index, int offset, int count) {
      const auto found = chunks.find(owner);
      for (int i = 0; i < count && found != chunks.end(); ++i) {
        const Voxel voxel = found->second[index + i];
        block->density[offset + i] = voxel.density;
        block->material[offset + i] = std::uint8_t(voxel.material);
        has_any = has_any || voxel.material != Material::air;
      }
    });
    if (!has_any || mesh.vertices.size() > most_vertices) continue;
    const ProtoMesh made = terrain.parts().mesher().mesh(key, *block, nullptr);
    made.for_each_triangle(ProtoMesh::body, [&](const auto&... corners) {
      (mesh.vertices.push_back(
           {made.position(corners) - piece->centre, corners.normal(), {terrain.palette()[corners.material].colour}}),
       ...);
    });
  }
  if (mesh.vertices.empty()) return nullptr;
  auto model = std::make_shared<ModelData>(*ModelData::of(AnimatedModel(mesh)));
  for (ModelData::Part& part : model->parts) part.look.roughness = 0.95F;
  return model;
}

}  // namespace terrella
