#include <terrella/dweller/cells.hpp>

#include "sim/dweller/path_search.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

Terrain& terrain_of(World& world) { return WorldState::of(world).terrain(); }
const HexLattice& columns_of(World& world) { return *terrain_of(world).lattice().columns(); }

}  // namespace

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
