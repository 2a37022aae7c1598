#pragma once

#include <span>
#include <terrella/grid/geodesic_grid.hpp>

namespace terrella {

/// What GeodesicGrid::centre gives for a column and those after it along x, which must all be its patch's own.
void centres_from(const GeodesicGrid& grid, Column first, std::span<Vec3> centres);

}  // namespace terrella
