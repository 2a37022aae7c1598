#pragma once

#include <terrella/sim/components.hpp>

#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// In metres a second squared, the same at any height.
inline double gravity_on(const Planet& planet) { return planet.preset == Preset::moon ? 5 : 15; }

/// One tick of flight. A body is swept as a sphere, so it passes through nothing, however fast it is.
void move_body(Pose& pose, Body& body, TerrainReader& terrain, std::span<const Triangle> obstacles = {});

}  // namespace terrella
