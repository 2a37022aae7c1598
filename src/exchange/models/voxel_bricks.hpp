#pragma once

#include <absl/container/flat_hash_map.h>

#include <terrella/world/voxel_model.hpp>

#include "voxel/chunk.hpp"

namespace terrella {

/// The colours in a box of a model, for quick reading; 0 is empty.
struct VoxelWindow {
  Int3 low{};
  Int3 size{};
  std::vector<std::uint8_t> colours;

  int index(const Int3& at) const { return at.x - low.x + size.x * (at.y - low.y + size.y * (at.z - low.z)); }
  std::uint8_t operator[](const Int3& at) const { return colours.data()[index(at)]; }
};

/// A model's voxels in small cubes, so that a scene that is mostly air takes little memory.
class VoxelBricks {
 public:
  explicit VoxelBricks(const VoxelModel& model) {
    for (const auto& [x, y, z, colour] : model.voxels) {
      const Int3 at(x, y, z);
      const auto [entry, added] = numbers_.try_emplace(key_of(at >> shift), bricks_.size());
      if (added) bricks_.emplace_back();
      bricks_[entry->second][offset_of(at)] = colour;
    }
  }

  /// From `low` to `high` inclusive, which may reach outside the model.
  VoxelWindow window(const Int3& low, const Int3& high) const {
    VoxelWindow made = {low, high - low + 1, {}};
    made.colours.resize(std::size_t(made.index(high)) + 1);
    for_each_place(low >> shift, high >> shift, [&](const Int3& brick) {
      const auto found = numbers_.find(key_of(brick));
      if (found == numbers_.end()) return;
      for_each_place(glm::max(brick * side, low), glm::min(brick * side + side - 1, high), [&](const Int3& at) {
        made.colours.data()[made.index(at)] = bricks_[found->second][offset_of(at)];
      });
    });
    return made;
  }

  /// Calls `visit(at)` from `low` to `high` inclusive, x fastest.
  template <typename Visit>
  static void for_each_place(const Int3& low, const Int3& high, Visit&& visit) {
    for (Int3 at = low; at.z <= high.z; ++at.z) {
      for (at.y = low.y; at.y <= high.y; ++at.y) {
        for (at.x = low.x; at.x <= high.x; ++at.x) visit(at);
      }
    }
  }

 private:
  static constexpr int shift = 3;
  static constexpr int side = 1 << shift;

  static std::array<int, 3> key_of(const Int3& brick) { return {brick.x, brick.y, brick.z}; }
  static std::size_t offset_of(const Int3& at) {
    const Int3 within = at & (side - 1);
    return static_cast<unsigned>(within.x + side * (within.y + side * within.z));
  }

  absl::flat_hash_map<std::array<int, 3>, std::size_t> numbers_;
  std::vector<std::array<std::uint8_t, side * side * side>> bricks_;
};

}  // namespace terrella
