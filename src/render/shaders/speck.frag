#version 450
#include "frame.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "display.glsl"

layout(set = 0, binding = 3) uniform sampler2D scene_depth;

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 position_and_size;
layout(location = 2) flat in vec4 albedo_and_opacity;
layout(location = 3) flat in vec4 light_and_turn;
layout(location = 4) flat in uint form;

layout(location = 0) out vec4 colour;

const uint chip = 0u, dust = 1u, drop = 2u, spark = 3u;

void main() {
  vec3 position = position_and_size.xyz;
  float behind = frame.near_plane / max(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r, 1e-12) - 1.0 / gl_FragCoord.w;
  float off = length(corner);
  float shape = form == chip   ? step(abs(corner.x) + 0.6 * abs(corner.y + 0.3), 1.15)
                : form == dust ? ramp(1.0, 0.0, off) * ramp(0.0, 0.4 * position_and_size.w, behind)
                               : ramp(1.0, 0.55, off);
  float opacity = shape * albedo_and_opacity.a * step(0.0, behind);
  Spot spot = spot_at(position);
  vec3 normal = normalize(spot.up - normalize(position) * 0.7);
  float facet = form == chip ? (corner.x > corner.y * 0.4 ? 1.1 : 0.7) + 0.2 * sin(light_and_turn.w * 2.3) : 1.0;
  Surface surface = Surface(position, normal, spot.up, albedo_and_opacity.rgb * facet, 0.9, 0.0, form == chip ? 0.1 : 0.35, 1.0, light_and_turn.rgb);
  vec3 light = form == spark ? albedo_and_opacity.rgb * glow_radiance() * 1.5 : light_surface(surface, spot, 0.5);
  colour = vec4(to_display(light).rgb, opacity);
}
