#pragma once

#include <optional>
#include <terrella/grid/geodesic_grid.hpp>
#include <terrella/world/world.hpp>
#include <vector>

/// \file
/// Life cell by cell, on hex terrain.

namespace terrella {

struct HexCell {
  Column column;
  int layer = 0;  ///< Counted upward from the planet's floor.

  bool operator==(const HexCell&) const = default;
};

/// Lives in one cell, and moves a cell or a side at a time as its Input says. Its Pose, if it has one, glides after it.
///
/// A step into a solid cell tries the one above, so it climbs at most one block. With no ground under it, a dweller
/// cannot step, and falls.
struct CellDweller {
  Heading heading;
  int layer = 0;
  int busy = 0;     ///< Ticks until it can act again.
  int falling = 0;  ///< Ticks since it last dropped a cell or stood on one.

  HexCell cell() const { return {heading.column, layer}; }
  bool operator==(const CellDweller&) const = default;
};

struct PathLimits {
  int drop = 1000;     ///< The most cells to fall after one step.
  int cells = 20'000;  ///< The most to look at before giving up.
};

/// Steers a CellDweller to a cell, by setting its Input. It looks for a new path whenever the terrain or the goal
/// changes.
struct Route {
  enum class Status : std::uint8_t { walking, arrived, no_path };

  HexCell goal;
  PathLimits limits{};
  Status status = Status::walking;
};

/// The cells of a hex world, which must outlive this. Cheap to make.
class HexCells {
 public:
  /// Throws a UsageError if the terrain is smooth.
  explicit HexCells(World& world);

  const GeodesicGrid& grid() const;
  HexCell cell_at(const Vec3& point) const;
  Vec3 centre(const HexCell& cell) const;
  Material material(const HexCell& cell) const;
  /// The open cell on top of a column's ground.
  HexCell surface(Column column) const;

  /// The cells that a dweller would stand in after each step of a shortest walk, the last being `to`. Empty if it is
  /// there already; nothing if there is no way within the limits.
  std::optional<std::vector<HexCell>> find_path(const HexCell& from, const HexCell& to,
                                                const PathLimits& limits = {}) const;

 private:
  World* world_;
};

}  // namespace terrella
