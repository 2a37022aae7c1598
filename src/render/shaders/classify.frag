#version 450
// Sorts pixels by what they show, so that the depth test gives each to the cheapest pipelines that can draw it.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "sky.glsl"
#include "surfaces.glsl"
#include "scene_samples.glsl"

layout(location = 0) out vec4 colour;

void main() {
  // In metres: no light comes back from further down.
  const float deep = 60.0;
  float depth = pixel_depth();
  vec3 direction = normalize(view_ray(screen));
  float distance = distance_at(depth, view_ray(screen));
  float shore = unpack_shore(pixel_surface().y);
  vec2 sea = eye_crosses(direction, frame.sea_altitude);
  bool crosses = frame.has_sea && sea.x > 0.0 && sea.x < distance;
  bool is_deep = crosses && (distance > sea.y || (shore * shore * frame.mountain_height > 2.0 * deep && shore < 0.0 &&
                                                  spot_at(direction * distance).altitude < -deep));
  int shown = with_filter && texelFetch(liquid_depth, ivec2(gl_FragCoord.xy), 0).r > depth ? liquid
              : is_deep                                                                    ? deep_sea
              : depth == 0.0                                                               ? open_air
              : frame.has_sea && shore < 0.0                                               ? shallows
              : distance_to_cloud(direction) < distance                                    ? clouded_land
                                                                                           : dry_land;
  gl_FragDepth = 0.125 * float(shown);
  colour = vec4(0.0, 0.0, 0.0, shore);
}
