#version 450
// Adds the sea, the sky and the air to the lit terrain, and maps the result to the display's range.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "sky.glsl"
#include "sea.glsl"
#include "scene_samples.glsl"

layout(location = 0) out vec4 colour;

// Puts the sea in front of a point if it belongs there, and brings `distance` forward to its surface.
vec3 add_sea(vec3 direction, inout float distance, vec4 scene, float threshold) {
  vec2 sea = eye_crosses(direction, frame.sea_altitude);
  if (!frame.has_sea || frame.eye_altitude < frame.sea_altitude) return scene.rgb;
  bool crosses = sea.x > 0.0 && sea.x < min(distance, far_away);
  float depth = 1e4;
  if (!crosses || distance < sea.y) {
    // The ray ends short of the far side, so the ground that it meets says whether this is sea or a dry pit.
    if (scene.a >= 0.0 || distance == far_away) return scene.rgb;
    // From afar, triangles are too coarse to give the depth, but each vertex knows the natural one.
    float slack = distance * frame.pixel_angle * 0.6;
    float natural = scene.a * scene.a * frame.mountain_height - 0.5 * frame.cell_size;
    depth = frame.sea_altitude - spot_at(direction * distance).altitude;
    depth = mix(depth, natural, ramp(0.6, 3.0, slack / frame.cell_size));
    if (depth <= 0.0) return scene.rgb;
  }
  float path = crosses ? max(distance - sea.x, depth) : depth;
  if (crosses) distance = sea.x;
  return sea_surface(direction, distance, scene.rgb, depth, path, threshold);
}

vec3 radiance(vec3 direction, float distance, vec4 scene, float threshold) {
  Spot eye = Spot(frame.eye_up, frame.eye_altitude);
  vec3 light = sight == anything ? add_sea(direction, distance, scene, threshold) : scene.rgb;
  bool sky = sight == open_air || (sight != dry_land && distance == far_away);
  Air air = sky ? sky_along(eye, direction, 5 + 3 * detail) : air_to_ground(direction, distance, 2 + 2 * detail);
  if (sky)
    light = space_along(direction, air.light.g * frame.exposure) +
            (has_air() ? skylight_at(eye) * 0.17 * (1.0 - air.passing.b) : vec3(0.0));
  light =
      light * air.passing +
      air.light * (sky ? 1.0 : mix(0.8, 0.4, ramp(0.1, 0.8, -dot(direction, spot_at(direction * distance).up))));

  float to_cloud = distance_to_cloud(direction);
  if (sight != dry_land && to_cloud < distance) {
    vec4 cloud = cloud_at(direction, to_cloud);
    float haze_path = frame.eye_altitude < 2.0 * cloud_altitude() ? to_cloud / frame.scale_height : 0.0;
    float clear = exp(-(frame.rayleigh.g + frame.mie) * frame.haze * min(haze_path, 30.0));
    light = mix(light, cloud.rgb, cloud.a * clear * ramp(0.0, 0.1 * cloud_altitude(), distance - to_cloud));
  }
  return sight == under_water ? under_sea(direction, distance, light) : light;
}

// A filmic curve with a short toe and a long shoulder, on which bright colours fade to white; then the sRGB encoding.
vec3 to_display(vec3 light) {
  vec3 x = max(light, 0.0) * frame.exposure;
  x += max(dot(x, vec3(0.3)) - 1.0, 0.0) * 0.25;
  vec3 mapped = (1.0 - exp(-1.9 * x)) * (x + 0.022) / (x + 0.062) * 1.02;
  return mix(mapped * 12.92, 1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, mapped));
}

vec3 shade(vec4 scene, float depth, float threshold) {
  vec3 ray = view_ray();
  return to_display(radiance(normalize(ray), distance_at(depth, ray), scene, threshold));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float nearest = depth_range(pixel).x;
  float threshold = dither(gl_FragCoord.xy);
#if SAMPLES == 1
  vec3 shown = shade(texelFetch(scene_colour, pixel, 0), nearest, threshold);
#else
  // The samples of a pixel are shaded in two groups at most: those near the front, and those well behind.
  vec4 front = vec4(0.0);
  vec4 back = vec4(0.0);
  vec2 depth = vec2(0.0);
  vec2 count = vec2(0.0);
  [[unroll]] for (int i = 0; i < SAMPLES; ++i) {
    float sample_depth = texelFetch(scene_depth, pixel, i).r;
    vec2 group = sample_depth < nearest * 0.9 ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
    vec4 texel = texelFetch(scene_colour, pixel, i);
    front += texel * group.x;
    back += texel * group.y;
    depth += sample_depth * group;
    count += group;
  }
  vec3 shown = vec3(0.0);
  do {
    shown += shade(front / count.x, depth.x / count.x, threshold) * count.x / float(SAMPLES);
    front = back;
    depth.x = depth.y;
    count = vec2(count.y, 0.0);
  } while (count.x > 0.0);
#endif
  colour = vec4(frame.mask ? vec3(nearest > 0.0 ? 1.0 : 0.0) : shown + (threshold - 0.5) / 255.0, 1.0);
}
