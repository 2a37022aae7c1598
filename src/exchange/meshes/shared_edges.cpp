#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "exchange/meshes/solid_mesh.hpp"

namespace terrella {
namespace {

// From one point to another, as a triangle runs.
using Edge = std::pair<std::uint32_t, std::uint32_t>;
using TrianglesByEdge = std::map<Edge, std::vector<std::size_t>>;

Edge edge_of(const SolidMesh::Corners& corners, std::size_t side) { return {corners[side], corners[(side + 1) % 3]}; }

// The edges along which several triangles run the same way.
TrianglesByEdge find_shared_edges(const SolidMesh& mesh) {
  // The far ends of the edges, grouped by their near ends.
  std::vector<std::uint32_t> starts(mesh.points.size() + 1);
  for (const SolidMesh::Corners& corners : mesh.triangles) {
    for (const std::uint32_t corner : corners) ++starts[corner];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> ends(starts.back());
  for (const SolidMesh::Corners& corners : mesh.triangles) {
    for (std::size_t side = 0; side < 3; ++side) ends[--starts[corners[side]]] = edge_of(corners, side).second;
  }

  TrianglesByEdge shared;
  std::vector<bool> starts_one(mesh.points.size());
  for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
    const std::span around(ends.data() + starts[point], ends.data() + starts[point + 1]);
    std::ranges::sort(around);
    for (std::size_t i = 1; i < around.size(); ++i) {
      if (around[i] != around[i - 1]) continue;
      shared.try_emplace({point, around[i]});
      starts_one[point] = true;
    }
  }
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (std::size_t side = 0; side < 3; ++side) {
      const Edge edge = edge_of(mesh.triangles[triangle], side);
      if (starts_one[edge.first] && shared.contains(edge)) shared[edge].push_back(triangle);
    }
  }
  return shared;
}

// A triangle's corners, turned so that an edge of it comes first.
SolidMesh::Corners from_edge(SolidMesh::Corners corners, const Edge& edge) {
  std::ranges::rotate(corners, std::ranges::find(corners, edge.first));
  return corners;
}

// Simplifying may fold two triangles flat against each other. They enclose nothing, and are dropped.
bool drop_folds(SolidMesh& mesh, const TrianglesByEdge& shared) {
  std::set<std::size_t> folded;
  for (const auto& [edge, triangles] : shared) {
    const auto back = shared.find({edge.second, edge.first});
    if (back == shared.end()) continue;
    for (const std::size_t one : triangles) {
      for (const std::size_t other : back->second) {
        const bool alike = from_edge(mesh.triangles[one], edge)[2] == from_edge(mesh.triangles[other], back->first)[2];
        if (alike && !folded.contains(one) && !folded.contains(other)) folded.insert({one, other});
      }
    }
  }
  for (const std::size_t last : std::vector(folded.rbegin(), folded.rend())) {
    mesh.triangles[last] = mesh.triangles.back();
    mesh.triangles.pop_back();
    if (!mesh.is_faceted()) continue;
    mesh.face_materials[last] = mesh.face_materials.back();
    mesh.face_materials.pop_back();
  }
  return !folded.empty();
}

// Cuts a triangle in two at a point on one of its edges.
void split_triangle(SolidMesh& mesh, TrianglesByEdge& shared, std::size_t triangle, const Edge& edge,
                    std::uint32_t point) {
  const auto [from, to, apex] = from_edge(mesh.triangles[triangle], edge);
  if (const auto moved = shared.find({to, apex}); moved != shared.end())
    std::ranges::replace(moved->second, triangle, mesh.triangles.size());
  mesh.triangles[triangle] = {from, point, apex};
  mesh.triangles.push_back({point, to, apex});
  if (mesh.is_faceted()) mesh.face_materials.push_back(mesh.face_materials[triangle]);
}

}  // namespace

// Triangles that run along an edge one way and the other take turns around it, so any such two bound one wedge. All
// wedges but one get a point of their own, near the edge's middle and a little inside the wedge.
void separate_shared_edges(SolidMesh& mesh) {
  TrianglesByEdge shared = find_shared_edges(mesh);
  if (drop_folds(mesh, shared)) shared = find_shared_edges(mesh);
  for (auto& [edge, triangles] : shared) {
    const auto back = shared.find({edge.second, edge.first});
    if (edge.first > edge.second || back == shared.end()) continue;
    for (std::size_t i = 1; i < std::min(triangles.size(), back->second.size()); ++i) {
      const auto at = [&mesh](std::uint32_t point) { return mesh.points[point].position; };
      const glm::vec3 middle = (at(edge.first) + at(edge.second)) / 2.0F;
      const glm::vec3 one = at(from_edge(mesh.triangles[triangles[i]], edge)[2]) - middle;
      const glm::vec3 other = at(from_edge(mesh.triangles[back->second[i]], back->first)[2]) - middle;
      const auto point = std::uint32_t(mesh.points.size());
      // Unequal shares keep the point off the edge even where the two triangles lie in one plane.
      mesh.points.push_back({middle + one / 48.0F + other / 64.0F, mesh.points[edge.first].material});
      split_triangle(mesh, shared, triangles[i], edge, point);
      split_triangle(mesh, shared, back->second[i], back->first, point);
    }
  }
}

}  // namespace terrella
