#pragma once

#include <terrella/sim/components.hpp>

#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// In metres a second squared, the same at any height.
inline double gravity_on(const Planet& planet) { return planet.preset == Preset::moon ? 5 : 15; }

/// One tick of flight. A body follows a ray, so it passes through nothing, however fast it is.
void move_body(Pose& pose, Body& body, TerrainReader& terrain);

}  // namespace terrella
