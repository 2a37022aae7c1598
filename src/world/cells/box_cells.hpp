#pragma once

#include <functional>
#include <terrella/world/cells.hpp>

#include "voxel/lattice.hpp"

namespace terrella {

inline CellAddress address_of(const Cell& cell) { return {cell.patch, cell.at.x, cell.at.y, cell.at.z}; }
inline Cell cell_of(const CellAddress& address) { return {address.patch, {address.x, address.y, address.z}}; }
/// Takes any address at all.
bool is_cell_of(const Lattice& lattice, const Cell& cell);
/// Throws a UsageError unless it is the planet's.
Cell checked_cell(const Lattice& lattice, const CellAddress& address);

/// A box's own coordinates: to its right, along its depth and up, from its centre and in cells.
///
/// On hex terrain the columns around the centre are unrolled onto an ideal honeycomb, so that the cells of any two
/// boxes match one for one, across seams too. Only around a pentagon is a wedge missing.
class BoxFrame {
 public:
  /// With `snaps`, a box on hex terrain is turned to have a neighbouring column straight ahead.
  BoxFrame(const Lattice& lattice, const Vec3& centre, double heading, bool snaps = false);

  /// Right, ahead and up, in the lattice's own grid: its cells on smooth terrain, and on hex two steps between columns
  /// and a layer.
  const std::array<Vec3, 3>& axes() const { return axes_; }
  /// Where the centre is in that grid. On hex terrain it is 0.
  const Vec3& origin() const { return origin_; }
  /// How far the first step between columns is clockwise from ahead, in degrees.
  double skew() const { return skew_; }

  /// Visits each of the planet's cells that is within `half` of the centre along each axis, with its place in the grid
  /// and in the box.
  void for_each_cell(const Vec3& half,
                     const std::function<void(const Cell&, const Int3& in_grid, const Vec3& in_box)>& visit) const;

 private:
  const Lattice& lattice_;
  Cell middle_;
  std::array<Vec3, 3> axes_{};
  Vec3 origin_{};
  int first_side_ = 0;
  double skew_ = 0;
};

/// Half its sides, in cells. Throws a UsageError if it is out of range.
Vec3 half_sides_of(const UprightBox& box, const Lattice& lattice, double most_cells = UprightBox::max_cells);

}  // namespace terrella
