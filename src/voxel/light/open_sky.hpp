#pragma once

#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// The share of the sky that shows from a point, roughly. Leaves and glass hide none.
double sky_seen_from(TerrainReader& terrain, const Vec3& point);

/// The same, but 1 anywhere above the natural ground, so it tells a cave from a house.
double open_sky_at(TerrainReader& terrain, const Vec3& point);

}  // namespace terrella
