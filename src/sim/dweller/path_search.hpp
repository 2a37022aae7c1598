#pragma once

#include "sim/dweller/dweller.hpp"

namespace terrella {

/// As HexCells::find_path, by A* (Hart, Nilsson and Raphael, 1968).
std::optional<std::vector<HexCell>> search_path(const HexLattice& lattice, CellSource& cells, const HexCell& from,
                                                const HexCell& to, const PathLimits& limits);

/// The path that a Route is following.
class RouteFollower {
 public:
  /// Sets the route's status, and returns the dweller's input for this tick. `revision` changes with the terrain.
  Input steer(const HexLattice& lattice, CellSource& cells, std::uint64_t revision, const CellDweller& dweller,
              Route& route);

 private:
  std::optional<HexCell> goal_;
  HexCell here_;
  std::uint64_t revision_ = 0;
  bool has_path_ = false;
  std::vector<HexCell> rest_;  ///< Last step first.
  int rest_ticks_ = 0;
};

}  // namespace terrella
