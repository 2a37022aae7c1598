#version 450
// The sky and the clouds are smooth, so they are drawn with few pixels, whatever is in front of them.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "sky.glsl"

layout(location = 0) in vec2 screen;

layout(location = 0) out vec4 sky;  // And how much green gets through it.
layout(location = 1) out vec4 cloud;

void main() {
  vec3 direction = normalize(view_ray(screen));
  Spot eye = Spot(frame.eye_up, frame.eye_altitude);
  Air air = sky_along(eye, direction, 5 + 3 * detail);
  vec3 glow = mix(0.13 * air.passing, vec3(0.17, 0.2, 0.24), ramp(0.0, -0.25, dot(frame.eye_up, frame.sun)));
  sky = vec4(air.light + (has_air() ? skylight_at(eye) * glow * (1.0 - air.passing.b) : vec3(0.0)), air.passing.g);

  float to_cloud = distance_to_cloud(direction);
  float haze_path = frame.eye_altitude < 2.0 * cloud_altitude() ? to_cloud / frame.scale_height : 0.0;
  cloud = to_cloud < far_away ? cloud_at(direction, to_cloud) : vec4(0.0);
  cloud = vec4(cloud.rgb, 1.0) * cloud.a * exp(-(frame.rayleigh.g + frame.mie) * frame.haze * min(haze_path, 30.0));
}
