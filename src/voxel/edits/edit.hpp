#pragma once

#include <cstdint>
#include <terrella/terrain/brush.hpp>
#include <vector>

#include "voxel/chunk.hpp"

namespace terrella {

struct ChunkWrites {
  ChunkKey key;
  std::vector<CellWrite> cells;  ///< In order of index.

  bool operator==(const ChunkWrites&) const = default;
};

/// A change to the terrain as absolute cell writes. Replaying one needs no floating point and no Lattice.
struct Edit {
  std::vector<ChunkWrites> chunks;  ///< In order of key, each at most once.

  bool empty() const { return chunks.empty(); }
  std::int64_t cell_count() const;
  /// Makes this edit do a later one's work too.
  void append(const Edit& later);
  /// The edit that takes this one back.
  Edit inverse() const;
  void add_to(Tally& tally) const;
  Tally tally() const {
    Tally counts;
    add_to(counts);
    return counts;
  }

  bool operator==(const Edit&) const = default;
};

}  // namespace terrella
