#pragma once

#include <glm/mat4x4.hpp>

#include "render/scene.hpp"

namespace terrella {

inline constexpr std::size_t max_shadow_maps = 6;
inline constexpr std::size_t max_lights = 9;

/// The Frame block of shaders/frame.glsl, which says what each member means.
struct FrameUniforms {
  struct Lamp {
    glm::vec4 position;
    glm::vec4 colour;
    glm::vec4 direction;
  };

  struct LiquidLook {
    glm::vec4 colour;
    glm::vec4 absorption;
  };

  glm::mat4 to_clip;
  std::array<glm::mat4, max_shadow_maps> to_shadow;
  std::array<glm::vec4, max_shadow_maps> shadow_texel;
  glm::vec3 view_right;
  float near_plane;
  glm::vec3 view_down;
  float pixel_angle;
  glm::vec3 view_ahead;
  float cell_size;
  glm::vec3 eye_up;
  float eye_altitude;
  glm::ivec3 eye_whole;
  float planet_radius;
  glm::vec3 eye_fraction;
  float mountain_height;
  glm::vec3 sun;
  float exposure;
  glm::vec3 rayleigh;
  float mie;
  glm::vec3 dust_colour;
  float haze;
  glm::vec3 moon;
  float fade;
  glm::vec3 moonlight;
  float time;
  glm::vec3 eye_east;
  float latitude_sine;
  glm::vec3 eye_north;
  float latitude_cosine;
  glm::ivec2 chart_whole;
  glm::vec2 chart_fraction;
  glm::vec2 pixel_size;
  float texture_size;
  std::int32_t lamp_count;
  float open_sky;
  float cloud_cover;
  float star_angle;
  float scale_height;
  float grounded;
  float sea_altitude;
  std::uint32_t has_sea;
  std::uint32_t mask;
  std::int32_t eye_liquid;
  alignas(16) std::array<LiquidLook, 32> liquids;
  std::array<Lamp, max_lights> lamps;
  std::array<glm::uvec4, Palette::size> materials;
};
static_assert(sizeof(FrameUniforms) <= 16384, "Vulkan promises no larger uniform block");

/// Whether the camera is below the surface of the sea, or of any liquid, as that is drawn.
bool is_under_water(const Scene& scene);

/// Whether the sky is anywhere dark enough for them.
bool has_stars(const Scene& scene);

/// All but the members of the shadow maps and the textures.
FrameUniforms make_uniforms(const Scene& scene, int width, int height);

}  // namespace terrella
