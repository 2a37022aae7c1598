#pragma once

#include "render/scene.hpp"
#include "sim/components.hpp"

namespace terrella {

/// Adds the small explorer who stands for a cell dweller, sized to fit a cell. `stride` swings its limbs, in radians.
void add_explorer(Scene& scene, const Pose& pose, double stride);

/// Adds glowing lines along the edges of a block.
void add_block_outline(Scene& scene, const Cell& cell);

}  // namespace terrella
