#pragma once

#include <span>

#include "voxel/edits/edit.hpp"
#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

struct PlacedCell {
  Cell cell;
  Material material = Material::air;
};

using BarredCells = std::function<bool(const Cell&)>;

/// The edit that gives some of the planet's cells these materials. Of two for one cell, the later wins. Where cells can
/// be partly filled, it rounds the surface off around them, but for the cells that are barred, and makes no other
/// cell solid or open.
Edit set_cells(TerrainReader& terrain, std::span<const PlacedCell> cells, const BarredCells& is_barred = {});

}  // namespace terrella
