#version 450
// Sorts pixels by what they show, so that the depth test gives each to the cheapest composite pipeline that can draw
// it.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "sky.glsl"
#include "sea.glsl"
#include "scene_samples.glsl"

layout(location = 0) out vec4 colour;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec2 depths = depth_range(pixel);
  vec3 direction = normalize(view_ray());
  float furthest = distance_at(depths.y, view_ray());
  float to_sea = eye_crosses(direction, frame.sea_altitude).x;
  bool wet = frame.has_sea && ((to_sea > 0.0 && to_sea < furthest) || texelFetch(scene_colour, pixel, 0).a < 0.0);
  bool land = depths.y > 0.0 && distance_to_cloud(direction) > furthest;
  gl_FragDepth = 0.25 * float(wet ? anything : land ? dry_land : depths.x == 0.0 ? open_air : anything);
  colour = vec4(0.0);
}
