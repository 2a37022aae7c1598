#pragma once

#include <memory>
#include <terrella/grid/geodesic_grid.hpp>

namespace terrella {

/// A column's neighbours and outline.
struct ColumnShape {
  Around<Column> neighbours;
  std::array<Vec3, 6> corners;  ///< Corner i lies between sides i and i + 1.
};

/// Walkers and rays come back to the same few columns tick after tick, so each thread remembers the latest. The shape
/// is valid until the thread's next call.
inline const ColumnShape& shape_of(const GeodesicGrid& grid, Column column) {
  struct Entry {
    int resolution = 0;
    Column column;
    ColumnShape shape;
  };
  // 900 kB, which is enough for a few hundred walkers. Columns near each other never share a place.
  using Entries = std::array<Entry, 4096>;
  thread_local const auto entries = std::make_unique<Entries>();
  const auto place = std::size_t(column.x()) + 67 * std::size_t(column.y()) + 409 * std::size_t(column.patch());
  Entry& entry = (*entries)[place % entries->size()];
  if (entry.resolution != grid.resolution() || entry.column != column)
    entry = {grid.resolution(), column, {grid.neighbours(column), grid.outline(column).values}};
  return entry.shape;
}

}  // namespace terrella
