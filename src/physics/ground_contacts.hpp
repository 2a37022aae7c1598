#pragma once

#include "physics/ground_shape.hpp"

namespace terrella {

/// Bullet's own ways to find contacts, but for those between a GroundShape and a box, a sphere, a capsule or a hull.
///
/// Bullet would test each triangle as a shape of its own, which is slow, and trips a body on the edges within flat
/// ground. Here a body's corners are tested against facets, and only ridges against the whole body. What lies near a
/// body is kept with its pair, so clean that after an edit.
std::unique_ptr<btCollisionConfiguration> make_collision_configuration();

}  // namespace terrella
