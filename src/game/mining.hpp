#pragma once

#include "game/rules.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// What a tool does with a brush, given the hardness of materials.
struct Bite {
  Edit edit;
  bool is_whole = true;  ///< False if it has left alone something that is too hard.
  int ticks = 0;         ///< For which the tool must be held.
  Material too_hard = Material::air;
};

/// The brush has been completed.
Bite bite_of(Terrain& terrain, const Rules& rules, const Brush& brush, const Abilities& may);

/// Holds back a brush that a toolbox has asked for, until it has been held for as long as it takes. Then that is a full
/// brushful.
std::optional<Brush> work_through(Terrain& terrain, const Rules& rules, const Brush& brush, const Abilities& may,
                                  Toolbox& toolbox);

/// A brush that pours or drains, moved from the ground that a gaze has met to the surface of any liquid on the way.
Brush on_liquid(WorldState& world, const Ray& gaze, Brush brush);

}  // namespace terrella
