#pragma once

#include <terrella/terrain/pass.hpp>

#include "generate/catalogue.hpp"

namespace terrella {

/// A world stores a TerrainPass as a generator whose name starts with this.
inline constexpr std::string_view pass_prefix = "pass/";

/// Lays a pass over whatever generator the planet would have without it.
GeneratorType pass_type(const TerrainPass& pass);

}  // namespace terrella
