#include "smooth/smooth_kind.hpp"

#include "surface/contour.hpp"
#include "surface/marching_cubes.hpp"
#include "surface/transition.hpp"

namespace terrella {
namespace {

// The eight roots reach well past the highest mountain, so that there is room to build.
int root_level_for(const Planet& planet) {
  int level = 1;
  while (std::ldexp(chunk_size * planet.cell_size, level) < 1.7 * planet.radius + 32) ++level;
  return level;
}

}  // namespace

SmoothKind::SmoothKind(const Planet& planet) : TerrainKind(planet, planet.cell_size, root_level_for(planet), Int3(0)) {}

std::vector<ChunkKey> SmoothKind::roots() const {
  std::vector<ChunkKey> keys(8);
  for (int i = 0; i < 8; ++i) keys[std::size_t(i)] = ChunkKey::of(0, root_level(), corner_of(i) - 1);
  return keys;
}

bool SmoothKind::contains(const ChunkKey& key) const {
  if (key.level > root_level() || key.patch != 0) return false;
  const int half = 1 << (root_level() - key.level);
  return std::min({key.x, key.y, key.z}) >= -half && std::max({key.x, key.y, key.z}) < half;
}

std::vector<Neighbour> SmoothKind::neighbours(const ChunkKey& key) const {
  std::vector<Neighbour> around;
  around.reserve(26);
  for (int i = 0; i < 27; ++i) {
    const Int3 side(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    const ChunkKey next = ChunkKey::of(0, key.level, key.index() + side);
    if (next != key && contains(next)) around.push_back({next, side});
  }
  return around;
}

Sphere SmoothKind::bounds(const Region& region) const {
  const double half = (region.size - 1) / 2.0;
  const double step = spacing(region.level);
  return {(Vec3(region.first) + half) * step, half * step * std::numbers::sqrt3};
}

Row SmoothKind::row(int /*patch*/, int level, int y, int z) const {
  return {0, y, z, Vec3(0, y, z) * spacing(level), Vec3(1, 0, 0)};
}

ProtoMesh SmoothKind::mesh(const ChunkKey& key, const Block& block, const Block* parent) const {
  ProtoMesh made;
  made.origin = glm::i64vec3(key.index()) * std::int64_t{chunk_size} * std::int64_t{steps_per_cell};
  made.step = spacing(key.level) / steps_per_cell;
  march_cubes(block, surface_level, made);
  if (parent == nullptr) return made;
  const PlaceVertex place = [parent](const Block& source, Vertex& vertex) {
    if (&source == parent) vertex.move_to(vertex.steps() * 2);
  };
  for (int axis = 0; axis < 3; ++axis) add_transition_cells(key, axis, block, *parent, false, place, made);
  return made;
}

void SmoothKind::collect_triangles(CellSource& cells, const Sphere& sphere, std::vector<Triangle>& triangles) const {
  const Int3 low(glm::floor((sphere.centre - sphere.radius) / cell_size()));
  const Int3 size = Int3(glm::floor((sphere.centre + sphere.radius) / cell_size())) + 2 - low;
  const auto index = [&size](const Int3& at) { return unsigned(at.x + size.x * (at.y + size.y * at.z)); };
  const auto for_each_point = [](const Int3& count, auto&& visit) {
    for (Int3 at(0); at.z < count.z; ++at.z) {
      for (at.y = 0; at.y < count.y; ++at.y) {
        for (at.x = 0; at.x < count.x; ++at.x) visit(at);
      }
    }
  };
  std::vector<Voxel> voxels(index({0, 0, size.z}));
  for_each_point(size, [&](const Int3& at) { voxels[index(at)] = cells.voxel({0, low + at}); });

  for_each_point(size - 1, [&](const Int3& at) {
    const auto voxel = [&](int corner) { return voxels[index(at + corner_of(corner))]; };
    std::size_t number = 0;
    for (int corner = 0; corner < 8; ++corner) number |= std::size_t(is_solid(voxel(corner).density)) << corner;
    const CubeCase& cube = cube_cases()[number];
    for (std::size_t i = 0; i < cube.index_count; ++i) {
      const auto [from, to] = cube.edges[i];
      if (i % 3 == 0) {
        const int solid = is_solid(voxel(from).density) ? from : to;
        triangles.push_back({{}, {0, low + at + corner_of(solid)}, voxel(solid).material});
      }
      const double along =
          double(crossing_steps(voxel(from).density, voxel(to).density, surface_level)) / steps_per_cell;
      triangles.back().corners[i % 3] =
          (Vec3(low + at + corner_of(from)) + Vec3(corner_of(from ^ to)) * along) * cell_size();
    }
  });
}

Cell SmoothKind::cell_at(const Vec3& position) const {
  return {0, Int3(glm::clamp(glm::floor(position / cell_size() + 0.5), -2e9, 2e9))};
}

}  // namespace terrella
