#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <terrella/sim/entities.hpp>
#include <vector>

#include "mesh/mesh_scheduler.hpp"
#include "model/posing.hpp"
#include "render/liquids/liquid_view.hpp"
#include "render/textures/own_textures.hpp"

namespace terrella {

struct Camera {
  static constexpr double default_field_of_view = 65;

  Vec3 position{};
  Vec3 ahead{0, 0, -1};                                   ///< A unit vector.
  Vec3 right{1, 0, 0};                                    ///< A unit vector, at right angles to it.
  double field_of_view = radians(default_field_of_view);  ///< From top to bottom.

  Vec3 down() const { return glm::cross(ahead, right); }
};

/// A corner of a see-through triangle that is drawn over the finished picture, for one frame.
struct GhostVertex {
  glm::vec3 position;  ///< From the camera.
  glm::vec3 colour;    ///< sRGB.
  glm::vec2 opacity;   ///< Where it is in plain sight, and where something is in front of it.
};

/// One model in a picture.
struct Figure {
  std::shared_ptr<const ModelData> model;
  EntityAxes axes;
  double scale = 1;
  glm::vec3 tint{1};  ///< Linear.
  std::vector<ClipMoment> moments{};
};

/// A light that moves.
struct MovingLight {
  Vec3 position{};
  glm::vec3 colour{};  ///< Linear, times its brightness.
  double range = 1;
  Vec3 direction{};
  double cone = 0;  ///< As a CarriedLight's.
};

/// One particle, as shaders/speck.vert reads it.
struct Speck {
  glm::vec3 position;  ///< From the camera.
  float size;
  glm::vec3 albedo;
  float opacity;
  glm::vec3 light;  ///< Its level.
  float turn;
  std::uint32_t form;  ///< A ParticleBurst's.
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
  bool clouds = true;
  std::vector<GhostVertex> ghosts;
  std::vector<Figure> figures;
  const LiquidView* liquids = nullptr;  ///< Without them, there is only the sea.
  std::vector<MovingLight> lights{};
  std::vector<Speck> specks{};
  std::shared_ptr<const OwnTextures> textures{};
  /// How bright the eye's surroundings are, for the sky that shows and for the lights, each from 0 to 1.
  std::optional<glm::dvec2> adapted_to{};

  /// The direction of the sun. It leans towards the camera's hemisphere, so that neither pole is always dark.
  Vec3 sun() const { return direction_of({lat_lon_of(camera.position).latitude * 0.25, sun_longitude}); }
  /// It is always a little short of full.
  Vec3 moon() const { return direction_of({lat_lon_of(camera.position).latitude * 0.25 + 9, sun_longitude + 150}); }
  /// From 0 to 1. It shines once the sun has left the camera's sky, and not for a camera in space.
  double moonshine() const {
    const double altitude = glm::length(camera.position) - parts->generator().radius();
    return ramp(
        -0.13, -0.3,
        glm::dot(up_at(camera.position), sun()) + std::sqrt(2 * std::max(altitude, 0.0) / parts->generator().radius()));
  }
};

}  // namespace terrella
