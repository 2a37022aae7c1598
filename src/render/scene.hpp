#pragma once

#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "mesh/mesh_scheduler.hpp"
#include "voxel/edits/brush.hpp"

namespace terrella {

struct Camera {
  static constexpr double default_field_of_view = 65;

  Vec3 position{};
  Vec3 ahead{0, 0, -1};                                   ///< A unit vector.
  Vec3 right{1, 0, 0};                                    ///< A unit vector, at right angles to it.
  double field_of_view = radians(default_field_of_view);  ///< From top to bottom.

  Vec3 down() const { return glm::cross(ahead, right); }
};

/// A corner of a triangle that is not terrain.
struct ModelVertex {
  glm::vec3 position;  ///< From the camera.
  glm::vec3 normal;
  glm::vec4 colour;  ///< Linear, and in alpha how far it ignores the light and glows.
};

/// Everything in one picture.
struct Scene {
  const PlanetParts* parts = nullptr;
  const Palette* palette = nullptr;  ///< Without one, only the built-in materials are known.
  const MeshScheduler* meshes = nullptr;
  Camera camera;
  double sun_longitude = 0;  ///< Where it is noon, in degrees.
  double time = 0;           ///< In seconds, for waves and clouds.
  double open_sky = 1;       ///< From 1 under the sky to 0 deep in a cave.
  bool lamp = false;
  bool mask = false;  ///< Draws the front faces of terrain white, and all else black.
  std::optional<Brush> highlight;
  std::vector<ModelVertex> models;

  /// The direction of the sun. It leans towards the camera's hemisphere, so that neither pole is always dark.
  Vec3 sun() const { return direction_of({lat_lon_of(camera.position).latitude * 0.25, sun_longitude}); }
};

}  // namespace terrella
