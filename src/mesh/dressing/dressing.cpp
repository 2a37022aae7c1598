#include "mesh/dressing/dressing.hpp"

#include <terrella/terrain/nature.hpp>

namespace terrella {
namespace {

bool has_any(const Block& block, const std::array<bool, Palette::size>& wanted) {
  std::uint8_t highest = 0;
  for (const std::uint8_t material : block.material) highest = std::max(highest, material);
  return Material(highest) >= Material::glass &&
         std::ranges::any_of(block.material, [&wanted](std::uint8_t material) { return wanted[material]; });
}

void remove_clear(const MaterialTraits& traits, Block& block) {
  for (int i = 0; i < Block::capacity; ++i) {
    if (!traits.is_clear[block.material[i]]) continue;
    block.material[i] = std::uint8_t(Material::air);
    block.density[i] = encode_density(-1);
  }
}

// Adds those triangles of the whole surface that have a clear corner, as pieces of their own.
void add_clear_faces(const MaterialTraits& traits, const ProtoMesh& whole, ProtoMesh& mesh) {
  std::vector<int> places;
  for (const ProtoMesh::Piece& piece : whole.pieces) {
    ProtoMesh::Piece made = {piece.part, std::uint32_t(mesh.vertices.size()), std::uint32_t(mesh.indices.size()), 0,
                             ProtoMesh::Layer::clear};
    places.assign(whole.vertices.size() - piece.first_vertex, -1);
    const auto vertex = [&](std::uint16_t index) { return whole.vertices[piece.first_vertex + index]; };
    for (std::size_t i = piece.first_index; i < piece.first_index + piece.index_count; i += 3) {
      const std::span corners(&whole.indices[i], 3);
      const auto clear = std::ranges::find_if(
          corners, [&](std::uint16_t index) { return traits.is_clear[std::size_t(vertex(index).material)]; });
      if (clear == corners.end()) continue;
      for (const std::uint16_t index : corners) {
        if (places[index] < 0) {
          places[index] = int(mesh.vertices.size() - made.first_vertex);
          Vertex& added = mesh.vertices.emplace_back(vertex(index));
          if (!traits.is_clear[std::size_t(added.material)]) added.material = vertex(*clear).material;
        }
        mesh.indices.push_back(std::uint16_t(places[index]));
      }
      made.index_count += 3;
    }
    if (made.index_count > 0) mesh.pieces.push_back(made);
  }
}

// The shader can tell two materials apart from what is interpolated, and no more. So a triangle with three gets a copy
// of one corner, in the material of another.
void keep_two_materials(ProtoMesh& mesh) {
  for (const ProtoMesh::Piece& piece : mesh.pieces) {
    const auto material = [&](std::uint16_t index) { return mesh.vertices[piece.first_vertex + index].material; };
    std::uint16_t* index = mesh.indices.data() + piece.first_index;
    for (const std::uint16_t* end = index + piece.index_count; index != end; index += 3) {
      const std::array corners = {material(index[0]), material(index[1]), material(index[2])};
      const std::size_t copy = mesh.vertices.size() - piece.first_vertex;
      if (corners[0] == corners[1] || corners[1] == corners[2] || corners[0] == corners[2] || copy > UINT16_MAX)
        continue;
      mesh.vertices.push_back(mesh.vertices[piece.first_vertex + index[0]]);
      mesh.vertices.back().material = corners[1];
      index[0] = std::uint16_t(copy);
    }
  }
}

}  // namespace

bool Dressing::glows(const Block& block) const { return has_any(block, traits->glows); }

bool has_lava(const ProtoMesh& mesh) {
  if (mesh.empty() || mesh.pieces.back().layer != ProtoMesh::Layer::liquid) return false;
  return std::ranges::count(std::span(mesh.vertices).subspan(mesh.pieces.back().first_vertex),
                            Material(LiquidKind::lava), &Vertex::material) > 0;
}

ProtoMesh Dressing::mesh(const PlanetParts& parts, const ChunkKey& key, const Samples& samples) const {
  const auto& [block, parent, natural] = samples;
  ProtoMesh made = parts.mesher().mesh(key, block, parent);
  if (has_any(block, traits->is_clear) || (parent != nullptr && has_any(*parent, traits->is_clear))) {
    remove_clear(*traits, block);
    if (parent != nullptr) remove_clear(*traits, *parent);
    const ProtoMesh whole = std::exchange(made, parts.mesher().mesh(key, block, parent));
    add_clear_faces(*traits, whole, made);
  }
  if (!made.empty()) {
    if (!parts.mesher().is_faceted(key.level)) keep_two_materials(made);
    if (!light.empty()) add_light(parts.lattice(), block, light, made);
    if (key.level == 0) add_sprouts(*traits, samples, made);
  }
  add_natural_liquids(parts, key, natural != nullptr ? *natural : block, made);
  return made;
}

}  // namespace terrella
