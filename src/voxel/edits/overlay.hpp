#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "voxel/lattice.hpp"

namespace terrella {

/// How a chunk differs from what the generator gives it. All zeros is no difference.
///
/// At level 0 that is exact. At coarser levels it is an average of the level below, so an edit shows at every level
/// large enough to hold it, fades out above that, and never depends on the order of edits.
struct Overlay {
  /// Coarse density changes are kept in eighths, which makes those of level 1 exact sums.
  static constexpr int coarse_scale = 8;

  std::array<std::int16_t, chunk_cells> density{};  ///< Added to the generated density.
  /// At level 0, XORed with the generated material. At coarser levels, it replaces that unless it is zero.
  std::array<std::uint8_t, chunk_cells> material{};

  /// The smallest box that holds every difference.
  CellBox changed_cells() const;

  bool operator==(const Overlay&) const = default;
};

/// A generated chunk of level 0 with its edits.
Chunk apply_overlay(const Chunk& natural, const Overlay& overlay);

/// Gives a chunk's overlay, or null if it has none.
using OverlayLookup = std::function<const Overlay*(const ChunkKey&)>;

/// Adds the edits to a generated block of any level, at least two samples wide.
void apply_overlays(const OverlayLookup& lookup, const Lattice& lattice, Block& block);

/// Averages the part of a child's overlay that has changed into its parent's, and returns what changed there.
/// `extent` is the child's; `cells` are the child's own if it is of level 0, and otherwise null.
CellBox coarsen(const Overlay& child, const Chunk* cells, const CellBox& changed, int octant, const Int3& extent,
                Overlay& parent);

}  // namespace terrella
