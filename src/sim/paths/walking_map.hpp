#pragma once

#include "base/hash.hpp"
#include "sim/dweller/dweller.hpp"

namespace terrella {

/// A place to stand.
struct Footing {
  HexCell cell;
  float rise = 0;  ///< Of the ground above the layer's floor, in cells. It is 0 on hex terrain.

  /// Two footings with the same are taken for one.
  std::uint64_t key() const {
    const Column& column = cell.column;
    return mix(mix(std::uint64_t(column.x()), std::uint64_t(column.y()) << 4 | std::uint64_t(column.patch())),
               std::uint64_t(cell.layer));
  }
};

/// How something gets about.
struct Gait {
  double height = 0;  ///< In metres; 0 for a dweller, which needs one cell.
  int drop = 0;       ///< As PathLimits'.

  bool operator==(const Gait&) const = default;
};

/// The ground as a graph, on either terrain: places to stand in the columns of a geodesic grid. On hex terrain that is
/// the lattice's own, and on smooth terrain one of the same spacing.
class WalkingMap {
 public:
  /// The lattice must outlive it.
  explicit WalkingMap(const Lattice& lattice);

  const GeodesicGrid& grid() const { return grid_; }
  double cell_size() const { return lattice_.cell_size(); }
  double height(const Footing& footing) const {
    return floor_ + (footing.cell.layer + double{footing.rise}) * cell_size();
  }
  Vec3 position(const Footing& footing) const { return grid_.centre(footing.cell.column) * height(footing); }

  /// Where something that is in a cell, or whose feet are at a point, comes to rest.
  std::optional<Footing> landing(CellSource& cells, HexCell cell, int drop) const;
  std::optional<Footing> footing_under(CellSource& cells, const Vec3& feet) const;
  /// Where a step into a neighbouring column leads. `from_up` and `up` are the centres of the two.
  std::optional<Footing> step(CellSource& cells, const Footing& from, const Vec3& from_up, Column next, const Vec3& up,
                              const Gait& gait) const;

 private:
  struct Slope {
    double depth;  ///< Into the ground, in cells.
    Vec3 inward;
  };

  Slope slope_at(CellSource& cells, const Vec3& in_cells) const;
  /// From a height in the open, in cells from the centre.
  std::optional<Footing> floor_below(CellSource& cells, Column column, const Vec3& up, double height,
                                     double drop) const;
  std::optional<Footing> step_among_blocks(CellSource& cells, const HexCell& from, Column next, const Gait& gait) const;

  const Lattice& lattice_;
  const HexLattice* hex_;
  GeodesicGrid grid_;
  double floor_;  ///< Of layer 0, from the centre.
};

}  // namespace terrella
