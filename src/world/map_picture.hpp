#pragma once

#include "core/job_pool.hpp"
#include "formats/picture.hpp"
#include "world/open_world.hpp"

namespace terrella {

/// An equirectangular map in shaded natural colours: north up, with longitude -180° at its left edge. Edits about a
/// pixel wide or more are on it.
Picture draw_map(OpenWorld& world, int width, int height, JobPool& jobs);

/// The heights of the same map, in metres, spread over all 16 bits. Where there is no ground they are at sea level.
HeightGrid measure_heights(OpenWorld& world, int width, int height, JobPool& jobs);

}  // namespace terrella
