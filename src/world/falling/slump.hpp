#pragma once

#include "voxel/edits/cell_setting.hpp"
#include "world/layers/small_layers.hpp"

namespace terrella {

inline constexpr std::array loose_materials = {Material::sand, Material::red_sand, Material::gravel};
inline bool is_loose(Material material) { return std::ranges::count(loose_materials, material) != 0; }

/// Rolls each of some cells that is loose, from the highest, down any slope of more than about 40°, to where it comes
/// to rest. Nothing that is protected changes.
Edit slump(TerrainReader& terrain, NoteLayer& notes, std::vector<Cell> cells);

}  // namespace terrella
