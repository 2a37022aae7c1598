#include <meshoptimizer.h>

#include "exchange/meshes/solid_mesh.hpp"

namespace terrella {

void simplify(SolidMesh& mesh, double share) {
  if (mesh.triangles.empty() || share >= 1) return;
  // As a share of the mesh's width.
  constexpr float largest_error = 0.02F;
  std::vector<SolidMesh::Corners> kept(mesh.triangles.size());
  const std::size_t indices = meshopt_simplify(kept[0].data(), mesh.triangles[0].data(), 3 * kept.size(),
                                               &mesh.points[0].position.x, mesh.points.size(), sizeof(SolidMesh::Point),
                                               3 * std::size_t(double(kept.size()) * share), largest_error, 0, nullptr);
  kept.resize(indices / 3);

  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> numbers(mesh.points.size(), unused);
  SolidMesh simple;
  for (SolidMesh::Corners& corners : kept) {
    for (std::uint32_t& corner : corners) {
      if (numbers[corner] == unused) {
        numbers[corner] = std::uint32_t(simple.points.size());
        simple.points.push_back(mesh.points[corner]);
      }
      corner = numbers[corner];
    }
  }
  simple.triangles = std::move(kept);
  mesh = std::move(simple);
}

}  // namespace terrella
