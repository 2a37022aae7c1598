#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace terrella {

/// A position in metres from the planet's centre, or a direction. +Y is north; latitude 0, longitude 0 lies on +Z, and
/// latitude 0, longitude 90° east on +X.
using Vec3 = glm::dvec3;

}  // namespace terrella
