#pragma once

#include <array>

#include "generate/additions.hpp"
#include "generate/geographic/dice.hpp"

namespace terrella::geographic {

/// What sets one preset apart.
struct Style {
  double land = 0;           ///< Added to the noise that makes continents.
  int continent_size = 0;    ///< Its widest octave, in halvings of the radius.
  int plates = 14;           ///< Ranges and arcs rise where two meet.
  double ranges = 1;         ///< Their height.
  double tableland = 0;      ///< How high all land stands, in mountains.
  double erosion = 1;        ///< How much of the rivers' wear shows in the land, rather than in gorges.
  double node_spacing = 48;  ///< The least, in metres.
  double lakes = 1;
  double volcanoes = 0;    ///< How many.
  float terraces = 0;      ///< From 0, for slopes, to 1, for cliffs and benches.
  float warmth = 0;        ///< Added to the climate.
  float rain = 1;          ///< Multiplies it.
  double lava_depth = 75;  ///< Caverns further down hold lava.
  std::array<Material, 6> rocks{};

  static Style of(Preset preset);
};

/// What every stage of the generator starts from. Lengths are in metres.
struct Plan {
  Plan(Planet from, double true_cell_size);

  Planet planet;
  Style style;
  Geography geography;
  Insets insets;
  Dice dice;
  double radius;
  double cell;
  double mountain;  ///< The height of a typical one, before `relief`.
  double peak;      ///< Takes its place in the climate, to suit a heightmap.
  int side;         ///< Of the grid of nodes, in squares along a face.
  double spacing;   ///< Between nodes.

  /// There must be room for them between the nodes.
  bool has_rivers() const { return spacing >= 16 * cell && detail() > 0; }
  double detail() const;
};

}  // namespace terrella::geographic
