#pragma once

#include "sim/tools.hpp"

namespace terrella {

/// A wall, a floor, a ramp, a pillar or an opening.
struct PlacedPiece {
  Brush brush;
  std::vector<Toolbox::Memory::Joint> joints{};
};

/// The piece that runs from where a toolbox's drag began to where a gaze now points. Its ends snap to the joints of
/// earlier pieces, and its direction to theirs or, where cells have faces, to the cells.
PlacedPiece lay_out_piece(TerrainReader& terrain, const Ray& gaze, const Toolbox& toolbox, const Abilities& may);

/// In metres.
double wall_height_of(const Toolbox& toolbox, const Abilities& may, const Lattice& lattice);

}  // namespace terrella
