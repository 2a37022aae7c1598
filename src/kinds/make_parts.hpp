#pragma once

#include "voxel/planet_parts.hpp"

namespace terrella {

/// The one place that picks a lattice, a mesher and a collider. Throws a UsageError if the planet's parameters are out
/// of range.
std::shared_ptr<const PlanetParts> make_parts(const Planet& planet);

}  // namespace terrella
