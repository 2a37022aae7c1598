#pragma once

#include "generate/geographic/features/caverns.hpp"
#include "generate/geographic/features/plants.hpp"
#include "generate/geographic/ground/bedding.hpp"

namespace terrella::geographic {

/// The parts of the generator, each made from those before it.
struct Stages {
  Stages(const Planet& planet, const Lattice& lattice)
      : plan(planet, lattice.cell_size()),
        globe(plan),
        relief(plan, globe),
        climate(plan),
        columns(plan, relief, climate),
        tunnel_depth(planet.caves * plan.detail() > 0 && plan.cell <= 2 ? std::min(44.0, 0.2 * plan.radius) : 0),
        tunnels(planet, float(planet.caves * std::min(plan.detail(), 1.0))),
        caverns(plan, columns),
        plants(plan, lattice, relief, climate, tunnel_depth > 0 ? &tunnels : nullptr),
        bedding(plan, lattice, columns, abyss()) {}

  /// As Bedding's.
  double abyss() const { return std::max(relief.lowest() - 400 - 20 * plan.cell, -0.6 * plan.radius); }

  Plan plan;
  Globe globe;
  Relief relief;
  Climate climate;
  Columns columns;
  double tunnel_depth;
  Tunnels tunnels;
  Caverns caverns;
  Plants plants;
  Bedding bedding;
};

/// By water, near trees and under hills; or in the first inset.
Spawn find_spawn(const Stages& stages);

}  // namespace terrella::geographic
