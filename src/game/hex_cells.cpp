#include <terrella/dweller/cells.hpp>

#include "dweller/path_search.hpp"
#include "world/open_world.hpp"

namespace terrella {
namespace {

const HexKind& hex_kind_of(World& world) { return static_cast<const HexKind&>(OpenWorld::of(world).kind()); }

}  // namespace

HexCells::HexCells(World& world) : world_(&world) {
  if (world.planet().terrain != TerrainType::hex) throw UsageError("only hex terrain has cells to dwell in");
}

const GeodesicGrid& HexCells::grid() const { return hex_kind_of(*world_).grid(); }

HexCell HexCells::cell_at(const Vec3& point) const {
  const HexKind& kind = hex_kind_of(*world_);
  const Cell cell = kind.cell_at(point);
  return {kind.column(cell), cell.at.x};
}

Vec3 HexCells::centre(const HexCell& cell) const {
  return hex_kind_of(*world_).centre(HexKind::cell(cell.column, cell.layer));
}

Material HexCells::material(const HexCell& cell) const {
  return HexKind::material(OpenWorld::of(*world_).terrain(), cell.column, cell.layer);
}

HexCell HexCells::surface(Column column) const {
  const Vec3 up = grid().centre(column);
  const std::optional<Hit> ground = world_->ground_at(up);
  return {column, ground ? cell_at(ground->position + up * (world_->cell_size() / 4)).layer : 0};
}

std::optional<std::vector<HexCell>> HexCells::find_path(const HexCell& from, const HexCell& to,
                                                        const PathLimits& limits) const {
  return search_path(hex_kind_of(*world_), OpenWorld::of(*world_).terrain(), from, to, limits);
}

}  // namespace terrella
