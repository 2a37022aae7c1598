#pragma once

#include "generate/geographic/ground/columns.hpp"
#include "voxel/lattice.hpp"

namespace terrella::geographic {

/// What the ground says about each sample of a block, for the features that are then cut into it or stood on it.
struct Survey {
  Block::Samples<float> altitude;
  Block::Samples<float> depth;       ///< Under the ground, in metres.
  Block::Samples<float> caves_shut;  ///< Positive where a cave would let in the sea or a river, or let one out.
  float shallowest = HUGE_VALF;
  float deepest = -HUGE_VALF;

  /// False if no sample lies between two depths.
  bool may_reach(double from, double to) const { return deepest > from && shallowest < to; }
};

}  // namespace terrella::geographic
