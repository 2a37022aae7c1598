#pragma once

#include <terrella/terrain/planet.hpp>

#include "voxel/lattice.hpp"

namespace terrella {

/// A Cartesian grid of density samples with one at the planet's centre.
class CubeLattice final : public Lattice {
 public:
  explicit CubeLattice(const Planet& planet);

  using Lattice::bounds;
  std::vector<ChunkKey> roots() const override;
  std::vector<Neighbour> neighbours(const ChunkKey& key) const override;
  bool contains(const ChunkKey& key) const override;
  Sphere bounds(const Region& region) const override;
  Row row(int patch, int level, int y, int z) const override;
  std::optional<CellRange> cells_within(const Sphere& sphere) const override;
  void lay_out(const Region& region, Block& block) const override;
  Cell cell_at(const Vec3& position) const override;
  Vec3 centre(const Cell& cell) const override { return Vec3(cell.at) * cell_size(); }
  absl::InlinedVector<Cell, 6> cells_beside(const Cell& cell) const override;
  double volume_by_row(const Cell& /*cell*/) const override { return cell_size() * cell_size(); }
  double volume_by_x(int /*x*/) const override { return cell_size(); }
};

}  // namespace terrella
