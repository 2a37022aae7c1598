#pragma once

#include <functional>

#include "voxel/block.hpp"
#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Turns a vertex that is in steps from sample (1, 1, 1) of a block, with its normal along the block's axes, into one
/// of the mesh being built.
using PlaceVertex = std::function<void(const Block& source, Vertex& vertex)>;

/// Adds the seam on the face along `axis` that a chunk shares with its parent.
///
/// Each transition cell joins 3×3 fine samples to the 2×2 coarse ones in the same place (after Lengyel, "Voxel-Based
/// Terrain for Real-Time Virtual Simulations", 2010). Here the cells have no thickness, so the body is the same beside
/// any neighbour, and all thirteen samples are independent, so the two levels need not agree where they coincide.
///
/// With `cap`, the fine side counts as air: the seam is the coarse ground's cut face, but for what solid fine samples
/// bury.
void add_transition_cells(const ChunkKey& key, int axis, const Block& fine, const Block& coarse, bool cap,
                          const PlaceVertex& place, ProtoMesh& mesh);

}  // namespace terrella
