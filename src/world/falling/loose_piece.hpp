#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <map>
#include <terrella/core/wire.hpp>

#include "voxel/edits/cell_setting.hpp"
#include "world/layers/small_layers.hpp"

namespace terrella {

/// Cells that have come away from the terrain together. Its own axes are the world's, from its centre, as it lay then.
struct LoosePiece {
  /// A larger one holds itself up.
  static constexpr std::size_t most_cells = 32'768;
  /// In bytes.
  static constexpr std::size_t largest_look = 9'000;

  /// Of some solid cells, as they are now.
  static LoosePiece of(TerrainReader& terrain, std::span<const Cell> cells);

  std::map<Material, int> counts() const;

  std::vector<PlacedCell> cells;  ///< Where they were.
  Vec3 centre{};
  Bytes look{};  ///< A PieceLook.
};

/// Enough to draw a piece, and small enough to send.
struct PieceLook {
  /// Nothing for bytes that are none.
  static std::optional<PieceLook> read(std::span<const std::uint8_t> bytes, const Lattice& lattice);

  Vec3 centre{};
  Edit cells;  ///< Each `after`, in a world that has nothing else.
};

/// The edit that makes a piece terrain again, as it now lies: the same number of cells of each material, in the open
/// cells that best match its shape. They are joined to the ground, if it is near any, and none is protected.
Edit set_down(TerrainReader& terrain, NoteLayer& notes, const LoosePiece& piece, const Vec3& position,
              const glm::dquat& turn);

}  // namespace terrella
