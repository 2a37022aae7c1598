#pragma once

#include <entt/entity/entity.hpp>
#include <optional>
#include <terrella/grid/geodesic_grid.hpp>
#include <terrella/world/world.hpp>
#include <vector>

/// \file
/// Finding the way, on either terrain, and life cell by cell, on hex.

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

/// Steers a Walker or a CellDweller to a goal, by setting its Input. It looks for a new path when the goal moves, or an
/// edit or a solid EntityShape touches the one that it has. All routes share a budget for that, so a long search takes
/// several ticks, during which the status stays as it was.
struct Route {
  enum class Status : std::uint8_t { walking, arrived, no_path };

  HexCell goal;  ///< Unless there is a `place`. Smooth terrain has no such cells, and so no path to one.
  PathLimits limits{};
  Status status = Status::walking;
  std::optional<Vec3> place{};
  entt::entity target = entt::null;  ///< While this has a Pose, `place` follows it.
  double within = 1;                 ///< How near to the place is there, in metres.
  bool goes_nearest = false;         ///< With no path, whether it goes as near as it can.
  bool keeps_apart = false;          ///< From the others that have a Route.
  std::optional<Vec3> nearest{};     ///< With no path, the nearest place to the goal that it can reach.

  static Route to(const Vec3& place, double within = 1) {
    return {.goal = {}, .place = place, .within = within, .goes_nearest = true, .keeps_apart = true};
  }
  static Route after(entt::entity target, double within = 1) {
    return {.goal = {}, .target = target, .within = within, .goes_nearest = true, .keeps_apart = true};
  }
};

struct WalkingPath {
  std::vector<Vec3> steps;  ///< Where the feet go, about a cell apart.
  bool arrives = false;     ///< If not, it ends at the nearest place that can be reached within the limits.
};

/// A way for a Walker to within so many metres of a place, on either terrain. It knows nothing of entities.
WalkingPath find_walking_path(World& world, const Vec3& from, const Vec3& to, double within = 1,
                              const PathLimits& limits = {});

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
