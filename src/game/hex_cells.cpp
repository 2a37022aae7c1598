#include <terrella/dweller/cells.hpp>

#include "base/text.hpp"
#include "sim/paths/path_search.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

Terrain& terrain_of(World& world) { return WorldState::of(world).terrain(); }
const HexLattice& columns_of(World& world) { return *terrain_of(world).lattice().columns(); }

}  // namespace

WalkingPath find_walking_path(World& world, const Vec3& from, const Vec3& to, double within, const PathLimits& limits) {
  require_range("the distance of a path's end from the centre", glm::length(to), 0, 1e9);
  Terrain& terrain = terrain_of(world);
  const WalkingMap map(terrain.lattice());
  const std::optional<Footing> start = map.footing_under(terrain, from);
  if (!start) return {};
  PathSearch search(map, *start, {to, std::nullopt, within}, {Walker::height, limits.drop}, limits.cells);
  search.finish(terrain);
  WalkingPath path = {{}, search.arrives()};
  for (const Footing& footing : search.path()) path.steps.push_back(map.position(footing));
  return path;
}

HexCells::HexCells(World& world) : world_(&world) {
  if (terrain_of(world).lattice().columns() == nullptr) throw UsageError("only hex terrain has cells to dwell in");
}

const GeodesicGrid& HexCells::grid() const { return columns_of(*world_).grid(); }

HexCell HexCells::cell_at(const Vec3& point) const {
  const HexLattice& lattice = columns_of(*world_);
  const Cell cell = lattice.cell_at(point);
  return {lattice.column(cell), cell.at.x};
}

Vec3 HexCells::centre(const HexCell& cell) const {
  return columns_of(*world_).centre(HexLattice::cell(cell.column, cell.layer));
}

Material HexCells::material(const HexCell& cell) const {
  return HexLattice::material(terrain_of(*world_), cell.column, cell.layer);
}

HexCell HexCells::surface(Column column) const {
  const Vec3 up = grid().centre(column);
  const std::optional<Hit> ground = world_->ground_at(up);
  return {column, ground ? cell_at(ground->position + up * (world_->cell_size() / 4)).layer : 0};
}

std::optional<std::vector<HexCell>> HexCells::find_path(const HexCell& from, const HexCell& to,
                                                        const PathLimits& limits) const {
  return search_path(columns_of(*world_), terrain_of(*world_), from, to, limits);
}

}  // namespace terrella
