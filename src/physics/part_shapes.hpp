#pragma once

#include <terrella/sim/rigid_bodies.hpp>

#include "sim/placed_shape.hpp"

namespace terrella {

// A rigid body as walkers and rays meet it. These take any values, since a client has them from its server.

/// From its Pose to its furthest point.
double reach_of(const RigidBody& body);
/// Appends those of its parts that may touch a capsule.
void add_shapes(const RigidBody& body, const EntityAxes& owners, const Capsule& near, std::vector<PlacedShape>& shapes);

}  // namespace terrella
