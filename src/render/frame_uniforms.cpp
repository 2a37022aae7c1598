#include "render/frame_uniforms.hpp"

#include "base/srgb.hpp"

#include <terrella/terrain/geography.hpp>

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
  frame.pixel_size = 1.0F / glm::vec2(width, height);
}

void set_chart(const Lattice& lattice, const Vec3& eye, FrameUniforms& frame) {
  const LatLon place = lat_lon_of(eye);
  const LocalFrame axes = LocalFrame::at(place);
  frame.eye_east = axes.east;
  frame.eye_north = axes.north;
  frame.latitude_sine = float(std::sin(radians(place.latitude)));
  frame.latitude_cosine = float(std::cos(radians(place.latitude)));
  const glm::dvec2 sixteenths =
      glm::dvec2(radians(place.longitude), radians(place.latitude)) * (16 * lattice.radius() / lattice.cell_size());
  frame.chart_whole = glm::mod(glm::floor(sixteenths), 0x1p30);
  frame.chart_fraction = glm::fract(sixteenths);
}

void set_lights(const Scene& scene, FrameUniforms& frame) {
  const auto add = [&](const MovingLight& light, float spill) {
    frame.lamps.at(std::size_t(frame.lamp_count++)) = {
        {light.position - scene.camera.position, 1 / (light.range * light.range)},
        {light.colour, light.cone > 0 ? spill : 1},
        {light.direction, light.cone > 0 ? std::min(std::cos(light.cone), 0.9999) : 0}};
  };
  // By day it would only flatten the ground.
  if (const float dark = frame.exposure / 5.75F; scene.lamp && dark > 0.25F)
    add({scene.camera.position, glm::vec3(0.3, 0.25, 0.185) * ramp(0.25F, 0.6F, dark), 30, scene.camera.ahead,
         radians(45)},
        0.3F);
  std::vector<MovingLight> nearest(std::min(scene.lights.size(), max_lights - 1));
  const auto remoteness = [&scene](const MovingLight& light) {
    return glm::distance(light.position, scene.camera.position) - light.range;
  };
  std::ranges::partial_sort_copy(scene.lights, nearest, {}, remoteness, remoteness);
  for (MovingLight light : nearest) {
    light.colour *= 0.2F + 0.1F * frame.exposure;
    add(light, 0);
  }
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
  frame.cloud_cover = !generator.has_sea() || planet.radius < 200 ? 0
                      : planet.preset == Preset::canyons          ? 0.1F
                      : has_geography(planet.preset)              ? 0.2F
                                                                  : 0.27F;
}

// The eye adapts at night and under ground, but not in space, where the day side is in view.
double exposure_for(const Scene& scene, double altitude) {
  const double daylight = ramp(-0.22, 0.3, glm::dot(up_at(scene.camera.position), scene.sun()));
  const double space = ramp(1.0, 5.0, altitude / scene.parts->generator().mountain_height());
  const glm::dvec2 around = scene.adapted_to.value_or(glm::dvec2(scene.open_sky, 0));
  return 1.15 / std::lerp(0.2, 1.0, std::max({daylight * around.x, space, 0.3 * around.y}));
}

void set_liquids(const Scene& scene, FrameUniforms& frame) {
  frame.liquids[0] = {{0.004, 0.034, 0.085, 0}, {0.33, 0.072, 0.05, 1}};
  if (scene.liquids == nullptr) return;
  const std::vector<LiquidInfo> looks = scene.liquids->looks();
  for (std::size_t i = 1; i < looks.size(); ++i) {
    const glm::vec3 colour = linear_colour(looks[i].colour);
    const glm::vec3 clear = 0.4F - 0.35F * colour / std::max({colour.r, colour.g, colour.b, 1e-3F});
    frame.liquids.at(i) = {{colour, looks[i].glow},
                           {clear * std::pow(400.0F, 1 - looks[i].clarity), 1 / std::sqrt(float(looks[i].viscosity))}};
  }
  if (const std::optional<LiquidView::Immersion> around = scene.liquids->immersion(scene.camera.position)) {
    frame.eye_liquid = std::int32_t(around->look);
    frame.sea_altitude = float(around->surface);
  }
}

}  // namespace

bool is_under_water(const Scene& scene) {
  const Vec3& eye = scene.camera.position;
  if (scene.liquids != nullptr) return scene.liquids->immersion(eye).has_value();
  return scene.parts->generator().is_sea(eye - up_at(eye) * sea_altitude(scene));
}

bool has_stars(const Scene& scene) {
  const Generator& generator = scene.parts->generator();
  const Vec3& eye = scene.camera.position;
  return !generator.has_air() || glm::dot(up_at(eye), scene.sun()) < 0.2 ||
         glm::length(eye) > generator.radius() + generator.mountain_height();
}

FrameUniforms make_uniforms(const Scene& scene, int width, int height) {
  const Generator& generator = scene.parts->generator();
  const Vec3& eye = scene.camera.position;
  const double altitude = glm::length(eye) - generator.radius();
  FrameUniforms frame{};
  set_camera(scene.camera, width, height, frame);
  set_air(*scene.parts, altitude, frame);
  if (!scene.clouds) frame.cloud_cover = 0;
  frame.cell_size = float(scene.parts->lattice().cell_size());
  frame.eye_up = up_at(eye);
  frame.eye_altitude = float(altitude);
  frame.planet_radius = float(generator.radius());
  frame.mountain_height = float(generator.mountain_height());
  frame.sun = scene.sun();
  frame.exposure = float(exposure_for(scene, altitude));
  frame.fade = float(scene.meshes->fade());
  frame.time = float(std::fmod(scene.time, 7200));
  frame.moon = scene.moon();
  frame.moonlight = glm::vec3(0.034, 0.046, 0.076) * float(scene.moonshine());
  frame.open_sky = float(scene.open_sky);
  frame.star_angle = float(radians(scene.sun_longitude));
  frame.sea_altitude = float(sea_altitude(scene));
  frame.has_sea = std::uint32_t(generator.has_sea());
  frame.mask = std::uint32_t(scene.mask);
  set_liquids(scene, frame);
  set_chart(scene.parts->lattice(), eye, frame);
  set_lights(scene, frame);
  return frame;
}

}  // namespace terrella
