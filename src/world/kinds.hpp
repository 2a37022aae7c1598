#pragma once

#include <memory>

#include "terrain/terrain_kind.hpp"

namespace terrella {

/// The one place that picks a kind. Throws a UsageError if the planet's parameters are out of range.
std::shared_ptr<const TerrainKind> make_kind(const Planet& planet);

}  // namespace terrella
