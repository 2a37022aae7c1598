#include "exchange/meshes/mesh_welder.hpp"

namespace terrella {

void MeshWelder::add(const ProtoMesh& mesh) {
  constexpr std::uint32_t unseen = ~0U;
  std::vector<std::uint32_t> welded(mesh.vertices.size(), unseen);
  const auto number = [&](const Vertex& vertex) {
    std::uint32_t& known = welded[std::size_t(&vertex - mesh.vertices.data())];
    if (known != unseen) return known;
    const glm::uvec3 steps(mesh.steps(vertex));
    const auto [entry, added] = numbers_.try_emplace({steps.x, steps.y, steps.z}, std::uint32_t(solid_.points.size()));
    if (added) solid_.points.push_back({frame_.place(mesh.position(vertex)), vertex.material});
    return known = entry->second;
  };
  mesh.for_each_triangle(ProtoMesh::body, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
    const std::array corners = {number(a), number(b), number(c)};
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) return;
    solid_.triangles.push_back(corners);
    if (faceted_) solid_.face_materials.push_back(a.material);
  });
}

}  // namespace terrella
