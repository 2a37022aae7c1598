#include "base/text.hpp"
#include "world/cells/piece_cells.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

const Lattice& lattice_of(World& world) { return WorldState::of(world).lattice(); }

Tally apply_as_stroke(World& world, const Edit& edit) {
  WorldState::of(world).ground().apply(edit);
  return edit.tally();
}

}  // namespace

TerrainPiece TerrainPiece::turned(double degrees) const { return {cells_, std::remainder(heading_ + degrees, 360)}; }
VoxelModel TerrainPiece::to_model(const World& world) const { return cells_->to_model(world); }

std::optional<CellAddress> WorldCells::cell_at(const Vec3& point) const {
  if (!(glm::length(point) < 1e9)) return std::nullopt;
  const Cell cell = lattice_of(*world_).cell_at(point);
  return is_cell_of(lattice_of(*world_), cell) ? std::optional(address_of(cell)) : std::nullopt;
}

Vec3 WorldCells::centre(const CellAddress& cell) const {
  return lattice_of(*world_).centre(checked_cell(lattice_of(*world_), cell));
}

Material WorldCells::material(const CellAddress& cell) const {
  return WorldState::of(*world_).terrain().voxel(checked_cell(lattice_of(*world_), cell)).material;
}

std::vector<CellAddress> WorldCells::neighbours(const CellAddress& cell) const {
  const Lattice& lattice = lattice_of(*world_);
  const Cell own = checked_cell(lattice, cell);
  auto around = lattice.cells_beside(own);
  for (const int step : {-1, 1}) around.push_back({own.patch, own.at + Int3(step, 0, 0)});
  std::vector<CellAddress> found;
  for (const Cell& next : around) {
    if (is_cell_of(lattice, next)) found.push_back(address_of(next));
  }
  return found;
}

std::vector<CellContent> WorldCells::read(const UprightBox& box) const {
  Terrain& terrain = WorldState::of(*world_).terrain();
  const Lattice& lattice = terrain.lattice();
  std::vector<CellContent> cells;
  BoxFrame(lattice, box.centre, box.heading)
      .for_each_cell(half_sides_of(box, lattice), [&](const Cell& cell, const Int3&, const Vec3&) {
        const auto [density, material] = terrain.voxel(cell);
        cells.push_back({address_of(cell), material, density, lattice.centre(cell)});
      });
  return cells;
}

Tally WorldCells::write(std::span<const CellContent> cells) const {
  EditBuilder builder(WorldState::of(*world_).terrain());
  for (const CellContent& cell : cells)
    builder.set(checked_cell(lattice_of(*world_), cell.address), {cell.density, cell.material});
  return apply_as_stroke(*world_, builder.finish());
}

Tally WorldCells::set(const CellAddress& cell, Material material) const {
  const Voxel before = WorldState::of(*world_).terrain().voxel(checked_cell(lattice_of(*world_), cell));
  return write(std::array{CellContent{cell, material, before.density}});
}

TerrainPiece WorldCells::copy(const UprightBox& box) const {
  return {std::make_shared<const PieceCells>(WorldState::of(*world_).terrain(), box.centre,
                                             half_sides_of(box, lattice_of(*world_)), box.heading),
          box.heading};
}

Tally WorldCells::paste(const TerrainPiece& piece, const Vec3& centre, bool with_air) const {
  return apply_as_stroke(*world_,
                         piece.cells_->pasted(WorldState::of(*world_).terrain(), centre, piece.heading_, with_air));
}

}  // namespace terrella
