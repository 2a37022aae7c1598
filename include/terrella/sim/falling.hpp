#pragma once

#include <functional>
#include <map>
#include <terrella/core/wire.hpp>
#include <terrella/world/world.hpp>

namespace terrella {

/// On a piece of terrain that has come loose, which is an entity with a RigidBody until it comes to rest and becomes
/// terrain again. If a game destroys the entity, its cells are gone. Replicated.
struct FallingPiece {
  std::map<Material, int> cells;  ///< How many it has of each.
  Bytes look{};                   ///< What it is drawn from.

  void fields(auto& visit) { visit(cells, look); }
};

struct SettleReport {
  bool is_settled = false;
  std::int64_t ticks = 0;
  std::int64_t pieces = 0;  ///< That fell.
};

/// Runs a world's liquids and falling pieces, with no game, until they rest or so many simulated seconds have passed.
/// `progress` is called now and then with the share of those that have. No Simulation may be running on the world.
SettleReport settle(World& world, double seconds = 600, const std::function<void(double)>& progress = {});

}  // namespace terrella
