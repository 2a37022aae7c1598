#pragma once

#include "generate/heightmap/insets.hpp"
#include "voxel/block.hpp"

namespace terrella {

/// Keeps tunnels from breaking the surface of a real place. `distance` is to the nearest tunnel, and `depth_of` gives a
/// sample's depth under the ground, both in metres.
template <typename DepthOf>
void roof_tunnels(const Insets& insets, const Block& block, DepthOf&& depth_of, Block::Samples<float>& distance) {
  constexpr float roof = 6;
  if (insets.empty()) return;
  const auto reach = float(5 * block.spacing);
  for_each_row(block.region.size, [&](int y, int z) {
    for (int x = 0; x < block.region.size; ++x) {
      const int at = Block::offset(x, y, z);
      const float shut = roof - depth_of(at);
      if (distance[at] < std::min(shut, reach) && insets.are_near(up_at(block.position(block.row(y, z), x)), 0))
        distance[at] = shut;
    }
  });
}

}  // namespace terrella
