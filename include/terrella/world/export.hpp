#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <terrella/world/world.hpp>

/// \file
/// Standard files from a world, edits included. Each appears whole or not at all, and never replaces a world. These
/// throw a UsageError for a name or an option that cannot work, and an Error if the file cannot be written.

namespace terrella {

struct MeshExport {
  /// A block `extent` metres square, from half that below its centre to twice that above. The file's origin is the
  /// centre, with x east, y up and z south.
  struct Block {
    Vec3 centre{};
    double extent = 0;
  };

  std::optional<Block> region{};  ///< Without one, the whole planet about its centre.
  /// 0 is the finest, and each level doubles the width of a cell. By default, the finest that is expected to stay under
  /// 8 million triangles. Above 40 million, a level is refused.
  std::optional<int> level{};
  double simplify = 1;                     ///< The share of the triangles to keep, from 0.001 to 1.
  bool z_up = false;                       ///< Turns the mesh so that y becomes z, as 3D printers expect.
  int threads = 0;                         ///< 0 is one for each processor.
  std::function<void(double)> progress{};  ///< Hears the share done, on the caller's thread.
};

struct ExportedMesh {
  std::uint64_t triangles = 0;  ///< Of the ground.
  std::uint64_t vertices = 0;   ///< Each position is counted once.
  int level = 0;
  double cell_size = 0;  ///< At that level, in metres.
};

/// Writes the solid ground as one closed mesh, in metres: `.glb`, `.obj`, `.ply` or `.stl`, by the name's ending. A
/// `.glb` has the sea as a second mesh.
ExportedMesh export_mesh(World& world, const std::filesystem::path& path, const MeshExport& options = {});

/// Writes the cells of a cube as an upright MagicaVoxel model, a voxel to a cell, with y to the north. It may be up to
/// 256 cells wide. Returns the number of voxels, and throws an Error if there are none.
std::uint64_t export_vox(World& world, const std::filesystem::path& path, const Vec3& centre, double extent);

/// Both of these write an equirectangular PNG, north up, with longitude -180° at its left edge.
struct MapExport {
  static constexpr int max_size = 8192;  ///< Of each side.

  int width = 2048;
  int height = 1024;
  int threads = 0;  ///< 0 is one for each processor.
};

/// In shaded natural colours.
void export_map(World& world, const std::filesystem::path& path, const MapExport& options = {});

/// Metres = sample × scale + offset, as `with_heightmap` takes them.
struct ExportedHeights {
  double height_scale = 1;
  double height_offset = 0;
};

/// The height of the ground, in 16-bit grey.
ExportedHeights export_heights(World& world, const std::filesystem::path& path, const MapExport& options = {});

}  // namespace terrella
