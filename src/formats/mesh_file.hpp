#pragma once

#include "core/files.hpp"
#include "formats/welded_mesh.hpp"

namespace terrella {

enum class MeshFormat : std::uint8_t {
  ply,  ///< Binary and little-endian, with a colour for each vertex.
  stl,  ///< Binary.
};

/// By the extension, in any letter case. Throws a UsageError for one that is not known.
MeshFormat mesh_format_of(const std::filesystem::path& path);

/// Writes the mesh and commits the file.
void write_mesh(const WeldedMesh& mesh, MeshFormat format, OutputFile& file);

}  // namespace terrella
