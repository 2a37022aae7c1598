#pragma once

#include <glm/mat4x4.hpp>

#include "render/scene.hpp"

namespace terrella {

inline constexpr std::size_t max_shadow_maps = 5;

/// The Frame block of shaders/frame.glsl, which says what each member means.
struct FrameUniforms {
  struct MaterialLook {
    glm::vec4 albedo;
    glm::vec4 cliff;
    glm::vec4 traits;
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
  glm::vec3 brush_centre;
  float brush_radius;
  glm::vec3 brush_east;
  std::int32_t brush_shape;
  glm::vec3 brush_up;
  float fade;
  float time;
  float lamp;
  float open_sky;
  float cloud_cover;
  float star_angle;
  float scale_height;
  float grounded;
  float sea_altitude;
  std::uint32_t has_sea;
  std::uint32_t has_terraces;
  std::uint32_t mask;
  alignas(16) std::array<MaterialLook, 256> materials;
};
static_assert(sizeof(FrameUniforms) <= 16384, "Vulkan promises no larger uniform block");

/// Whether the camera is below the sea's surface as it is drawn.
bool is_under_water(const Scene& scene);

/// All but the shadow maps' members.
FrameUniforms make_uniforms(const Scene& scene, int width, int height);

}  // namespace terrella
