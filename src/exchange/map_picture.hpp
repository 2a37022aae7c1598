#pragma once

#include "base/job_pool.hpp"
#include "exchange/picture.hpp"
#include "world/world_state.hpp"

namespace terrella {

/// An equirectangular map in shaded natural colours: north up, with longitude -180° at its left edge. Edits about a
/// pixel wide or more are on it.
Picture draw_map(WorldState& world, int width, int height, JobPool& jobs);

/// The heights of the same map, in metres, spread over all 16 bits. Where there is no ground they are at sea level.
HeightGrid measure_heights(WorldState& world, int width, int height, JobPool& jobs);

}  // namespace terrella
