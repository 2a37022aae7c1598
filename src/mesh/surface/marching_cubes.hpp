#pragma once

#include "voxel/block.hpp"
#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Brightness falls by this much for each unit of the density's Laplacian, which shades hollows.
inline constexpr float hollow_shading = 2.2F;
inline constexpr float darkest_hollow = 130;

/// Meshes the 16³ cubes between samples 1 and 17 of a full-sized block, as the body of an empty mesh. Vertices are in
/// steps from sample (1, 1, 1), with normals along the block's axes, and take their material from the solid side.
/// Solid means above `level`, which lies strictly between two byte values. Thread-safe.
void march_cubes(const Block& block, float level, ProtoMesh& mesh);

}  // namespace terrella
