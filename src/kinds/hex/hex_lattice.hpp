#pragma once

#include <terrella/grid/geodesic_grid.hpp>
#include <terrella/terrain/planet.hpp>

#include "voxel/collider.hpp"
#include "voxel/lattice.hpp"

namespace terrella {

/// Columns of prisms on a geodesic grid, in layers as thick as the columns are wide at sea level.
///
/// A cell's x is its layer, its y the column's x, and its z the column's y less one, so that each patch's cells start
/// at zero. Layer 0, at 0.7 of the radius, is bedrock, and the last layer ends at 1.9.
///
/// Coarser levels hold densities on the same grid, at the floors of their layers.
class HexLattice final : public Lattice {
 public:
  explicit HexLattice(const Planet& planet);

  const GeodesicGrid& grid() const { return grid_; }
  int layer_count() const { return grid_.resolution(); }
  /// The distance from the planet's centre to the floor of a layer.
  double layer_radius(double layer) const { return floor_ + layer * cell_size(); }
  static Cell cell(Column column, int layer) { return {column.patch(), {layer, column.x(), column.y() - 1}}; }
  Column column(const Cell& cell) const { return grid_.column(cell.patch, cell.at.y, cell.at.z + 1); }
  /// Below the floor all is bedrock.
  static Material material(CellSource& cells, Column column, int layer) {
    return layer < 0 ? Material::bedrock : cells.voxel(cell(column, layer)).material;
  }

  /// Whether the chunks on all sides of one are in its own patch, where the grid is a plain lattice.
  bool is_inland(const ChunkKey& key) const;

  const HexLattice* columns() const override { return this; }
  std::vector<ChunkKey> roots() const override;
  std::vector<ChunkKey> core_roots() const override;
  std::vector<ChunkKey> children(const ChunkKey& key) const override;
  std::vector<Neighbour> neighbours(const ChunkKey& key) const override;
  bool contains(const ChunkKey& key) const override;
  Int3 extent(const ChunkKey& key) const override;
  using Lattice::bounds;
  Sphere bounds(const Region& region) const override;
  Row row(int patch, int level, int y, int z) const override;
  double sea_level_x(int level) const override { return (layer_count() >> level) * 0.25 - (level == 0 ? 0.5 : 0); }
  void lay_out(const Region& region, Block& block) const override;
  void conform(Block& block, bool has_ground) const override;
  absl::InlinedVector<Cell, 6> cells_beside(const Cell& cell) const override;
  double volume_by_row(const Cell& cell) const override;
  double volume_by_x(int x) const override;
  std::optional<CellRange> cells_within(const Sphere& sphere) const override;
  Cell cell_at(const Vec3& position) const override;
  Vec3 centre(const Cell& cell) const override;
  std::vector<std::array<Vec3, 2>> edges(const Cell& cell) const override;
  Vec3 snap(const Vec3& direction) const override { return grid_.centre(grid_.column_at(direction)); }

 private:
  HexLattice(const Planet& planet, const GeodesicGrid& grid);
  GeodesicGrid grid_at(int level) const { return GeodesicGrid(grid_.resolution() >> level); }

  GeodesicGrid grid_;
  double floor_;
};

}  // namespace terrella
