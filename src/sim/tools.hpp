#pragma once

#include <optional>

#include <terrella/sim/components.hpp>
#include "voxel/edits/brush.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {

/// A brush that an entity has asked for. Whoever owns the world decides, and applies it.
struct BrushRequest {
  Brush brush;
  bool starts_stroke = true;  ///< False if it is undone along with the one before.
};

/// The brush that a tool would use on whatever a walker is looking at, if anything is in reach. A flying walker can
/// also build in the open air.
std::optional<Brush> aim(TerrainReader& terrain, const Pose& pose, const Walker& walker, const Toolbox& toolbox,
                         Tool tool);

/// One tick of a toolbox. While a button is held it asks for a block or brushful a few times a second, or, on smooth
/// terrain, for a little of one every other tick.
std::optional<BrushRequest> use_toolbox(TerrainReader& terrain, const Pose& pose, const Walker& walker,
                                        Toolbox& toolbox, const Input& input);

/// The next larger or smaller brush radius, so many notches away.
double resize_brush(const Lattice& lattice, double radius, int notches);

}  // namespace terrella
