#pragma once

#include <span>
#include <vector>

#include "voxel/chunk.hpp"

namespace terrella {

/// Takes each player's regions, and joins those who share any, directly or through others. Gives each group's indices.
std::vector<std::vector<std::size_t>> group_by_regions(std::span<const std::span<const ChunkKey>> regions);

}  // namespace terrella
