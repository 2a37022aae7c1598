#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxel/proto_mesh.hpp"

namespace terrella {

/// Bytes on a grid, with x running fastest.
struct Volume {
  std::span<const std::uint8_t> samples;
  Int3 size;
};

/// Runs the smooth terrain's chunk mesher over a volume, with zeros around it and one metre between samples. Solid
/// means above `level`, from 0 to just under 255.
///
/// `meshes` is left with one mesh for each chunk, many of them empty; the memory of any that it held is reused.
void mesh_volume(const Volume& volume, float level, std::vector<ProtoMesh>& meshes);

}  // namespace terrella
