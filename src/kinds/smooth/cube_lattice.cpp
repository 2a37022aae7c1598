#include "kinds/smooth/cube_lattice.hpp"

namespace terrella {
namespace {

// The eight roots reach well past the highest mountain, so that there is room to build.
int root_level_for(const Planet& planet) {
  int level = 1;
  while (std::ldexp(chunk_size * planet.cell_size, level) < 1.7 * planet.radius + 32) ++level;
  return level;
}

}  // namespace

CubeLattice::CubeLattice(const Planet& planet)
    : Lattice({.has_partial_cells = true}, planet.radius, planet.cell_size, root_level_for(planet), Int3(0)) {}

std::vector<ChunkKey> CubeLattice::roots() const {
  std::vector<ChunkKey> keys(8);
  for (int i = 0; i < 8; ++i) keys[std::size_t(i)] = ChunkKey::of(0, root_level(), corner_of(i) - 1);
  return keys;
}

bool CubeLattice::contains(const ChunkKey& key) const {
  if (key.level > root_level() || key.patch != 0) return false;
  const int half = 1 << (root_level() - key.level);
  return std::min({key.x, key.y, key.z}) >= -half && std::max({key.x, key.y, key.z}) < half;
}

std::vector<Neighbour> CubeLattice::neighbours(const ChunkKey& key) const {
  std::vector<Neighbour> around;
  around.reserve(26);
  const int half = 1 << (root_level() - key.level);
  const Int3 index = key.index();
  for_each_point(glm::max(index - 1, -half), glm::min(index + 1, half - 1), [&](const Int3& next) {
    if (next == index) return;
    // Filled in place, since a copy would wait for the key's separate bytes to be stored.
    Neighbour& added = around.emplace_back();
    added.key = ChunkKey::of(0, key.level, next);
    added.side = next - index;
  });
  return around;
}

Sphere CubeLattice::bounds(const Region& region) const {
  const double half = (region.size - 1) / 2.0;
  const double step = spacing(region.level);
  return {(Vec3(region.first) + half) * step, half * step * std::numbers::sqrt3};
}

Row CubeLattice::row(int /*patch*/, int level, int y, int z) const {
  return {0, y, z, Vec3(0, y, z) * spacing(level), Vec3(1, 0, 0)};
}

void CubeLattice::lay_out(const Region& region, Block& block) const {
  block.region = region;
  block.spacing = spacing(region.level);
  for_each_row(region.size, [&](int y, int z) {
    block.row(y, z) = CubeLattice::row(0, region.level, region.first.y + y, region.first.z + z);
  });
}

std::optional<CellRange> CubeLattice::cells_within(const Sphere& sphere) const {
  return CellRange{0, cell_at(sphere.centre - sphere.radius).at, cell_at(sphere.centre + sphere.radius).at};
}

absl::InlinedVector<Cell, 6> CubeLattice::cells_beside(const Cell& cell) const {
  const Int3 y(0, 1, 0);
  const Int3 z(0, 0, 1);
  return {{0, cell.at - y}, {0, cell.at + y}, {0, cell.at - z}, {0, cell.at + z}};
}

Cell CubeLattice::cell_at(const Vec3& position) const {
  return {0, Int3(glm::clamp(glm::floor(position / cell_size() + 0.5), -2e9, 2e9))};
}

}  // namespace terrella
