#include "render/frame_uniforms.hpp"

#include "exchange/srgb.hpp"

namespace terrella {
namespace {

constexpr double near_plane = 0.05;

double sea_altitude(const Scene& scene) { return scene.parts->generator().sea_surface_altitude(); }

// Depth is reversed and has no far plane: it is near_plane / distance, which a float holds evenly from a hand's breadth
// to beyond orbit.
void set_camera(const Camera& camera, int width, int height, FrameUniforms& frame) {
  const double half_height = std::tan(camera.field_of_view / 2);
  const double half_width = half_height * width / height;
  frame.view_right = camera.right * half_width;
  frame.view_down = camera.down() * half_height;
  frame.view_ahead = camera.ahead;
  frame.near_plane = float(near_plane);
  frame.pixel_angle = float(2 * half_height / height);
  for (int axis = 0; axis < 3; ++axis) {
    frame.to_clip[axis] = {camera.right[axis] / half_width, camera.down()[axis] / half_height, 0, camera.ahead[axis]};
  }
  frame.to_clip[3] = {0, 0, near_plane, 0};
  const Vec3 sixteenths = camera.position * 16.0;
  frame.eye_whole = glm::floor(sixteenths);
  frame.eye_fraction = glm::fract(sixteenths);
}

void set_air(const PlanetParts& parts, double altitude, FrameUniforms& frame) {
  const Planet& planet = parts.planet();
  const Generator& generator = parts.generator();
  // On a small planet, air deep enough to cover the mountains would be a great halo from space, so it thins as one
  // leaves.
  const double mountain = generator.mountain_height();
  frame.scale_height =
      float(std::lerp(mountain, std::min(mountain, planet.radius * 0.02), ramp(2.0, 12.0, altitude / mountain)));
  if (!generator.has_air()) return;
  frame.grounded = float(ramp(5.0, 0.7, altitude / mountain));
  const bool dusty = planet.preset == Preset::desert;
  frame.rayleigh = dusty ? glm::vec3(0.05, 0.13, 0.28) : glm::vec3(0.05, 0.135, 0.36);
  frame.mie = dusty ? 0.05F : 0.014F;
  frame.dust_colour = dusty ? glm::vec3(1.0, 0.72, 0.46) : glm::vec3(1);
  frame.haze = float(std::clamp(0.17 + mountain / 16'000, 0.0, 0.55));
  if (dusty && planet.heightmap) {
    // As on Mars, the dust outweighs the gas: it reddens the sky, and leaves the setting sun bluish.
    frame.rayleigh = glm::vec3(0.15, 0.085, 0.045);
    frame.dust_colour = glm::vec3(1.0, 0.8, 0.62);
    frame.haze *= 0.4F;
  }
  frame.cloud_cover = planet.preset == Preset::earthlike && planet.radius >= 200 ? 0.27F : 0;
}

// The eye adapts at night and under ground, but not in space, where the day side is in view.
double exposure_for(const Scene& scene, double altitude) {
  const double daylight = ramp(-0.22, 0.3, glm::dot(up_at(scene.camera.position), scene.sun()));
  const double space = ramp(1.0, 5.0, altitude / scene.parts->generator().mountain_height());
  return 1.15 / std::lerp(0.2, 1.0, std::max(daylight * scene.open_sky, space));
}

}  // namespace

bool is_under_water(const Scene& scene) {
  const Vec3& eye = scene.camera.position;
  return scene.parts->generator().is_sea(eye - up_at(eye) * sea_altitude(scene));
}

FrameUniforms make_uniforms(const Scene& scene, int width, int height) {
  const Generator& generator = scene.parts->generator();
  const Vec3& eye = scene.camera.position;
  const double altitude = glm::length(eye) - generator.radius();
  FrameUniforms frame{};
  set_camera(scene.camera, width, height, frame);
  set_air(*scene.parts, altitude, frame);
  frame.cell_size = float(scene.parts->lattice().cell_size());
  frame.eye_up = up_at(eye);
  frame.eye_altitude = float(altitude);
  frame.planet_radius = float(generator.radius());
  frame.mountain_height = float(generator.mountain_height());
  frame.sun = scene.sun();
  frame.exposure = float(exposure_for(scene, altitude));
  frame.fade = float(scene.meshes->fade());
  frame.time = float(std::fmod(scene.time, 7200));
  frame.lamp = scene.lamp ? 0.34F : 0;
  frame.open_sky = float(scene.open_sky);
  frame.star_angle = float(radians(scene.sun_longitude));
  frame.sea_altitude = float(sea_altitude(scene));
  frame.has_sea = std::uint32_t(generator.has_sea());
  frame.has_terraces = std::uint32_t(scene.parts->lattice().steps_up());
  frame.mask = std::uint32_t(scene.mask);

  if (scene.highlight) {
    const LocalFrame local = LocalFrame::at(scene.highlight->centre);
    frame.brush_centre = scene.highlight->centre - eye;
    frame.brush_radius = float(scene.highlight->radius);
    frame.brush_shape = std::int32_t(scene.highlight->shape);
    frame.brush_east = local.east;
    frame.brush_up = local.up;
  }
  const Palette built_in;
  const Palette& palette = scene.palette != nullptr ? *scene.palette : built_in;
  for (std::size_t i = 0; i < Palette::size; ++i) {
    const MaterialInfo& material = palette[Material(i)];
    const MaterialInfo& cliff = material.on_cliffs == Material::air ? material : palette[material.on_cliffs];
    frame.materials[i] = {{linear_colour(material.colour), material.roughness},
                          {linear_colour(cliff.colour), material.bumpiness},
                          {material.metal, material.plant, &cliff != &material, 0}};
  }
  return frame;
}

}  // namespace terrella
