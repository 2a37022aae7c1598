#pragma once

#include <map>
#include <set>
#include <terrella/world/voxel_model.hpp>

namespace terrella {

/// Axes swapped and mirrored, and then a shift: coordinate i of the result is `sign[i] * point[axis[i]] + shift[i]`.
struct VoxTransform {
  using Point = std::array<std::int64_t, 3>;

  std::array<std::size_t, 3> axis = {0, 1, 2};
  Point sign = {1, 1, 1};
  Point shift{};

  /// The transform that does `inner` first, and then this one.
  VoxTransform after(const VoxTransform& inner) const;
  /// Of a voxel, by its lowest corner. Mirroring makes that its highest.
  Point move_voxel(const Point& corner) const;
};

/// What a MagicaVoxel file says about shape and colour, before its instances are placed.
struct VoxScene {
  struct Shape {
    std::array<std::int32_t, 3> size{};
    std::span<const std::uint8_t> voxels;  ///< x, y, z and a colour for each, in the file's own bytes.
  };
  /// The file's three kinds of node, as one.
  struct Node {
    VoxTransform transform;
    std::vector<std::int32_t> children;
    std::int32_t shape = -1;
    std::int32_t layer = -1;
    bool hidden = false;
  };

  std::vector<Shape> shapes;
  std::map<std::int32_t, Node> nodes;  ///< The root is 0. Old files have none.
  std::set<std::int32_t> hidden_layers;
  bool shapes_are_frames = false;  ///< As an old file says with a PACK chunk.
  decltype(VoxelModel::palette) palette{};
  std::array<float, 256> glow{};
  std::array<float, 256> clarity{};
};

/// Of an animation, it takes the first frame. Throws an Error to follow the file's name.
VoxScene read_vox_scene(std::span<const std::uint8_t> bytes);

}  // namespace terrella
