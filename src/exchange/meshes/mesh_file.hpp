#pragma once

#include "base/os/files.hpp"
#include "exchange/meshes/solid_mesh.hpp"

namespace terrella {

enum class MeshFormat : std::uint8_t {
  glb,  ///< Binary glTF 2.0, with normals, colours and materials.
  obj,  ///< Text, with a colour after each vertex.
  ply,  ///< Binary and little-endian, with a colour for each vertex.
  stl,  ///< Binary.
};

/// By the extension, in any letter case. Throws a UsageError for one that is not known.
MeshFormat mesh_format_of(const std::filesystem::path& path);

/// Writes the mesh and commits the file. Only a .glb has the sea.
void write_mesh(const SolidMesh& ground, const SolidMesh& sea, const Palette& palette, MeshFormat format,
                OutputFile& file);

void write_glb(const SolidMesh& ground, const SolidMesh& sea, const Palette& palette, OutputFile& file);

}  // namespace terrella
