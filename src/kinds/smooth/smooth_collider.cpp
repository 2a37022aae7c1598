#include "kinds/smooth/smooth_collider.hpp"

#include <absl/container/inlined_vector.h>

#include "mesh/surface/contour.hpp"

namespace terrella {

void SmoothCollider::collect_triangles(CellSource& cells, const Capsule& around,
                                       std::vector<Triangle>& triangles) const {
  const double cell_size = lattice_.cell_size();
  const Vec3 top = around.base + around.axis;
  const Int3 low(glm::floor((glm::min(around.base, top) - around.radius) / cell_size));
  const Int3 size = Int3(glm::floor((glm::max(around.base, top) + around.radius) / cell_size)) + 2 - low;
  const auto index = [&size](const Int3& at) { return unsigned(at.x + size.x * (at.y + size.y * at.z)); };
  absl::InlinedVector<Voxel, 256> voxels(index({0, 0, size.z}));
  for_each_point(Int3(0), {0, size.y - 1, size.z - 1},
                 [&](const Int3& at) { cells.read({0, low + at}, {&voxels[index(at)], std::size_t(size.x)}); });
  std::array<unsigned, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) corners.data()[corner] = index(corner_of(corner));

  const auto& cases = cube_cases();
  for_each_point(Int3(0), size - 2, [&](const Int3& at) {
    const Voxel* first = &voxels[index(at)];
    const auto voxel = [&](int corner) { return first[corners.data()[corner]]; };
    std::size_t number = 0;
    for (int corner = 0; corner < 8; ++corner) number |= std::size_t(is_solid(voxel(corner).density)) << corner;
    const CubeCase& cube = cases[number];
    const auto crossing = [&](std::size_t i) {
      const auto [from, to] = cube.edges[i];
      Vec3 point(low + at + corner_of(from));
      point[(from ^ to) / 2] +=
          double(crossing_steps(voxel(from).density, voxel(to).density, surface_level)) / steps_per_cell;
      return point * cell_size;
    };
    for (std::size_t i = 0; i < cube.index_count; i += 3) {
      const auto [from, to] = cube.edges[i];
      const int solid = is_solid(voxel(from).density) ? from : to;
      triangles.push_back(
          {{crossing(i), crossing(i + 1), crossing(i + 2)}, {0, low + at + corner_of(solid)}, voxel(solid).material});
    }
  });
}

}  // namespace terrella
