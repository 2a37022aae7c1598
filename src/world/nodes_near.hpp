#pragma once

#include "voxel/lattice.hpp"

namespace terrella {

/// The chunk for any point at all. One that is outside the planet's cells has the nearest.
ChunkKey nearest_chunk(const Lattice& lattice, const Vec3& point);

/// The chunks of a level, or the roots if those are finer, whose bounds a sphere touches. The first holds its centre,
/// which is taken to be in its `nearest_chunk`.
std::vector<ChunkKey> nodes_near(const Lattice& lattice, Sphere sphere, int level);

/// Where those are found around.
Vec3 within_cells(const Lattice& lattice, const Vec3& point);

}  // namespace terrella
