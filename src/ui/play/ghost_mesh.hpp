#pragma once

#include "voxel/edits/brush.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// The outside of what a brush would change.
struct GhostMesh {
  struct Face {
    std::array<Vec3, 3> corners;
    Vec3 normal;  ///< Outward.
  };

  /// Where cells have faces, it is just those that would change. Elsewhere it is the brush's whole shape.
  static GhostMesh of(Terrain& terrain, const Brush& brush);

  std::vector<Face> faces;
  std::vector<std::array<Vec3, 2>> edges;
};

}  // namespace terrella
