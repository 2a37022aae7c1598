#pragma once

#include <terrella/sim/rigid_bodies.hpp>

#include "world/falling/loose_piece.hpp"

namespace terrella {

/// A piece as a few convex hulls, in its own axes, with the largest first. They are a little smaller than its cells, so
/// that it does not jam where it was cut.
RigidBody body_of(const Lattice& lattice, const LoosePiece& piece);

}  // namespace terrella
