#version 450
#include "frame.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 albedo_and_glow;

layout(location = 0) out vec4 colour;

void main() {
  vec3 unit = normalize(normal);
  Surface surface = Surface(position, unit, unit, albedo_and_glow.rgb, 0.45, 0.0, 0.05, 1.0);
  vec3 lit = light_surface(surface, spot_at(position), dither(gl_FragCoord.xy));
  colour = vec4(mix(lit, albedo_and_glow.rgb / frame.exposure, albedo_and_glow.a), 1.0);
}
