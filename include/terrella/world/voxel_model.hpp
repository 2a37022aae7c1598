#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <terrella/world/world.hpp>
#include <vector>

namespace terrella {

/// Coloured cubes on a grid whose z is up.
struct VoxelModel {
  static constexpr int max_size = 2048;
  static constexpr int max_voxels = 1 << 24;

  struct Voxel {
    std::uint16_t x = 0;
    std::uint16_t y = 0;
    std::uint16_t z = 0;
    std::uint8_t colour = 1;  ///< An index into the palette, from 1.

    bool operator==(const Voxel&) const = default;
  };

  glm::ivec3 size{};  ///< Every voxel lies from zero to below this.
  std::vector<Voxel> voxels;
  std::array<std::array<std::uint8_t, 3>, 256> palette{};  ///< sRGB.
  /// For the user, if the file that it was read from had several models and no scene to place them.
  std::string warning{};
  // For each of the palette, as a material's.
  std::array<float, 256> glow{};
  std::array<float, 256> clarity{};
};

/// The visible voxels of a MagicaVoxel file, at its first frame: each place once, within the smallest box. Throws an
/// Error if the bytes are not such a file, or if the model is empty or too large.
VoxelModel parse_vox(std::span<const std::uint8_t> bytes);
/// The same from a file, which an Error names.
VoxelModel read_vox(const std::filesystem::path& path);

/// Writes a MagicaVoxel file, whole or not at all. Throws a UsageError for a model that is empty or over 256 voxels
/// along a side, and an Error if the file cannot be written.
void write_vox(const VoxelModel& model, const std::filesystem::path& path);

/// Stands a model upright, a voxel to a cell, with the middle of its base at `foot`, as one step of undo. Its y points
/// `heading` degrees clockwise from north. Where it has no voxel, the terrain stays.
///
/// Its colours become materials of the world, or the nearest that it has once there is no room for more. Throws an
/// Error, and changes nothing, if the model does not fit there.
Tally place_model(World& world, const VoxelModel& model, const Vec3& foot, double heading = 0);

}  // namespace terrella
