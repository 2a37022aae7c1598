#version 450
#include "frame.glsl"
#include "surfaces.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 uv_and_glow;
layout(location = 3) in vec4 albedo;
layout(location = 4) flat in vec4 light_and_depth;

// ModelLook in passes.hpp.
layout(push_constant) uniform Look {
  layout(offset = 16) vec4 colour;
  vec3 emission;
  float metal;
  float roughness;
  float cutoff;
  bool is_unlit;
  bool has_normal_map;
} look;

layout(set = 1, binding = 0) uniform sampler2D colour_map;
layout(set = 1, binding = 1) uniform sampler2D emission_map;
layout(set = 1, binding = 2) uniform sampler2D metal_map;
layout(set = 1, binding = 3) uniform sampler2D normal_map;

layout(location = 0) out uvec4 surface;

void main() {
  vec2 uv = uv_and_glow.xy;
  vec3 across = dFdx(position);
  vec3 down = dFdy(position);
  vec3 face = normalize(cross(normalize(down), normalize(across)));
  vec3 unit = dot(normal, normal) > 1e-6 ? normalize(gl_FrontFacing ? normal : -normal) : face;

  // The directions in which u and v grow, from how they change between pixels.
  vec2 uv_across = dFdx(uv);
  vec2 uv_down = dFdy(uv);
  vec3 along_u = cross(unit, down) * uv_across.x - cross(unit, across) * uv_down.x;
  vec3 along_v = cross(unit, down) * uv_across.y - cross(unit, across) * uv_down.y;
  vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
  vec3 tilt = (along_u * bump.x - along_v * bump.y) * inversesqrt(max(max(dot(along_u, along_u), dot(along_v, along_v)), 1e-36));
  vec3 bumped = look.has_normal_map ? normalize(unit * max(bump.z, 0.05) + tilt) : unit;

  vec4 base = albedo * look.colour * texture(colour_map, uv);
  vec2 finish = texture(metal_map, uv).gb * vec2(look.roughness, look.metal);
  vec3 emission = look.emission * texture(emission_map, uv).rgb;
  float threshold = dither(gl_FragCoord.xy);
  if (base.a < (look.cutoff < 0.0 ? threshold : look.cutoff)) discard;

  float glow = look.is_unlit ? 1.0 : uv_and_glow.z;
  surface = uvec4(pack_form(bumped, figure, 1.0),
                  packUnorm4x8(vec4(glow > 0.0 ? vec3(0.0) : sqrt(base.rgb), 0.0)) | pack_shore(-light_and_depth.w),
                  packUnorm4x8(vec4(light_and_depth.rgb, 0.0)) | uint(clamp(finish.x, 0.15, 1.0) * 31.0) << 24 |
                      uint(clamp(finish.y, 0.0, 1.0) * 7.0 + 0.5) << 29,
                  packUnorm4x8(vec4(sqrt((base.rgb * glow + emission) / brightest_emission), 0.03)));
}
