#pragma once

#include "generate/geographic/globe/node_grid.hpp"
#include "generate/geographic/style.hpp"

namespace terrella::geographic {

/// The land before any water has run over it, for each node.
struct Crust {
  std::vector<float> height;   ///< In metres.
  std::vector<float> rugged;   ///< From 0, on a plain, to 1.
  std::vector<float> hollows;  ///< How deep a lake's bed is to be sunk, once rivers have worn the land.
};

/// Continents from noise, with ranges and island arcs where plates run into each other; or else the planet's map.
Crust raise_crust(const Plan& plan, const NodeGrid& grid);

/// A cone with a lake of lava in its crater. Lengths are in metres.
struct Volcano {
  Vec3 direction;
  double radius = 0;
  double height = 0;
  double rim = 0;  ///< Above sea level.

  double crater() const { return 0.13 * radius; }
  /// How much it adds to the land, at a distance from its middle.
  double rise(double distance) const {
    const double left = 1 - std::clamp((distance - crater()) / (radius - crater()), 0.0, 1.0);
    return height * left * left * (0.55 + 0.45 * left);
  }
};

/// They stand on nodes, and apart.
std::vector<Volcano> place_volcanoes(const Plan& plan, const NodeGrid& grid, std::span<const float> heights);

}  // namespace terrella::geographic
