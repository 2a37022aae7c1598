#pragma once

#include <terrella/sim/components.hpp>
#include "sim/capsule.hpp"

namespace terrella {

Capsule walker_capsule(const Vec3& feet);

/// Turns a walker's head. This is the first thing that `move_walker` does, so a client may show it before the tick.
void look(Pose& pose, Walker& walker, const Input& input);

/// One tick of movement: a function of the state, the input and the terrain's cells, and of nothing else. A walker whom
/// an edit has buried is lifted out.
void move_walker(Pose& pose, Walker& walker, const Input& input, TerrainReader& terrain);

/// The lowest place at or above a point where a walker fits.
Vec3 find_standing_room(TerrainReader& terrain, const Vec3& feet);

}  // namespace terrella
