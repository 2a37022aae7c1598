#pragma once

#include <terrella/sim/components.hpp>
#include "render/scene.hpp"

namespace terrella {

/// Looks from a point along a pose's heading, so many radians above level.
inline Camera camera_at(const Vec3& eye, const Pose& pose, double pitch) {
  return {eye, pose.gaze(pitch), pose.right()};
}

/// Looks down on the whole globe, with a pose's heading at the top, in a picture of this width for its height.
Camera orbit_camera(const Generator& generator, const Pose& over, double aspect);

/// Looks over a pose's shoulder from so far away, or from nearer if ground is in the way. The angles are in radians.
Camera chase_camera(TerrainReader& terrain, Pose pose, double swing, double pitch, double distance);

}  // namespace terrella
