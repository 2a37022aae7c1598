#pragma once

#include <terrella/grid/geodesic_grid.hpp>
#include <vector>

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
  // It grows once it has been filled a few times over, to 7 MB for a thousand walkers. Columns near each other never
  // share a place.
  thread_local std::vector<Entry> entries(1024);
  thread_local std::size_t misses = 0;
  const auto place = std::size_t(column.x()) + 67 * std::size_t(column.y()) + 409 * std::size_t(column.patch());
  if (misses > 16 * entries.size() && entries.size() < 32'768) entries.assign(2 * entries.size(), {});
  Entry& entry = entries[place & (entries.size() - 1)];
  if (entry.resolution != grid.resolution() || entry.column != column) {
    entry = {grid.resolution(), column, {grid.neighbours(column), grid.outline(column).values}};
    ++misses;
  }
  return entry.shape;
}

}  // namespace terrella
