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
  bool is_by_tool = true;     ///< If so, the hardness of materials holds it back.
};

/// For its brushes. Even one that digs must name a material that can be built with.
inline Material material_of(const Toolbox& toolbox) {
  return toolbox.material != Material::air ? toolbox.material : Material::stone;
}

// These three are in metres.
double reach_of(const Abilities& may, const Lattice& lattice);
double radius_allowed(double radius, const Abilities& may, const Lattice& lattice);
/// Of the brush that a toolbox makes.
Vec3 sides_allowed(const Toolbox& toolbox, const Abilities& may, const Lattice& lattice);

inline Ray gaze_of(const Pose& pose, const Walker& walker) { return {walker.eye(pose), pose.gaze(walker.pitch)}; }

/// The brush that a tool would use on whatever a walker is looking at, if anything is in reach. A flying walker can
/// also build in the open air. While it builds, it keeps to the surface on which the stroke began.
std::optional<Brush> aim(TerrainReader& terrain, const Pose& pose, const Walker& walker, const Toolbox& toolbox,
                         Tool tool, const Abilities& may = {});

/// One tick of a toolbox. While a button is held it asks for a block or brushful a few times a second, or, on smooth
/// terrain, for a little of one every other tick. A piece is asked for once the button is let go.
std::optional<BrushRequest> use_toolbox(TerrainReader& terrain, const Pose& pose, const Walker& walker,
                                        Toolbox& toolbox, const Input& input, const Abilities& may = {});

/// The next larger or smaller brush radius, so many notches away.
double resize_brush(const Lattice& lattice, double radius, int notches);

}  // namespace terrella
