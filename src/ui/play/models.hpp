#pragma once

#include <terrella/sim/components.hpp>

#include "render/scene.hpp"

namespace terrella {

struct Rules;

/// Adds the explorer who stands for a player, so many metres tall. `stride` swings its limbs, in radians, and `name`
/// picks the colour of its suit.
void add_explorer(Scene& scene, const Pose& pose, double height, double stride, std::string_view name);

/// Adds one of a game's models, if it has that one.
void add_model(Scene& scene, const Rules& rules, Model model, const Pose& pose, double scale);

/// Adds glowing lines along the edges of a block.
void add_block_outline(Scene& scene, const Cell& cell);

}  // namespace terrella
