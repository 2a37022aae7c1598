#version 450
// Adds the sea, the sky and the air to the lit terrain, and maps the result to the display's range.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "sky.glsl"
#include "sea.glsl"

#if SAMPLES > 1
layout(set = 0, binding = 2) uniform sampler2DMS scene_colour;
layout(set = 0, binding = 3) uniform sampler2DMS scene_depth;
#else
layout(set = 0, binding = 2) uniform sampler2D scene_colour;
layout(set = 0, binding = 3) uniform sampler2D scene_depth;
#endif

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 colour;

const float far_away = 1e20;

// Puts the sea in front of a point if it belongs there, and brings `distance` forward to its surface.
vec3 add_sea(vec3 direction, inout float distance, vec4 scene, float threshold) {
  vec2 sea = cross_shell(Spot(frame.eye_up, frame.eye_altitude), direction, sea_altitude());
  if (!frame.has_sea || frame.eye_altitude < sea_altitude()) return scene.rgb;
  bool crosses = sea.x > 0.0 && sea.x < min(distance, far_away);
  float depth = 1e4;
  if (!crosses || distance < sea.y) {
    // The ray ends short of the far side, so the ground that it meets says whether this is sea or a dry pit.
    if (scene.a >= 0.0 || distance == far_away) return scene.rgb;
    // From afar, triangles are too coarse to give the depth, but each vertex knows the natural one.
    float slack = distance * frame.pixel_angle * 0.6;
    float natural = scene.a * scene.a * frame.mountain_height - 0.5 * frame.cell_size;
    depth = sea_altitude() - spot_at(direction * distance).altitude;
    depth = mix(depth, natural, smoothstep(0.6, 3.0, slack / frame.cell_size));
    if (depth <= 0.0) return scene.rgb;
  }
  float path = crosses ? max(distance - sea.x, depth) : depth;
  if (crosses) distance = sea.x;
  return sea_surface(direction, distance, scene.rgb, depth, path, threshold);
}

vec3 radiance(vec3 direction, float distance, vec4 scene, float threshold) {
  Spot eye = Spot(frame.eye_up, frame.eye_altitude);
  vec3 light = add_sea(direction, distance, scene, threshold);
  bool sky = distance == far_away;
  int steps = sky ? 5 + 3 * frame.detail : 3 + 2 * frame.detail;
  Air air = air_along(eye, direction, distance, sky ? 1.0 : frame.haze * frame.open_sky, steps);
  if (sky) light = space_along(direction, air.light.g * frame.exposure) + (has_air() ? skylight_at(eye) * 0.2 * (1.0 - air.passing.b) : vec3(0.0));
  light = light * air.passing + air.light * (sky ? 1.0 : 0.8);

  if (frame.cloud_cover > 0.0) {
    vec2 layer = cross_shell(eye, direction, cloud_altitude());
    float to_cloud = layer.x > 0.0 ? layer.x : layer.y;
    if (to_cloud > 0.0 && to_cloud < min(distance, far_away)) {
      vec4 cloud = cloud_at(direction, to_cloud);
      float clear = exp(-(frame.rayleigh.g + frame.mie) * frame.haze * min(to_cloud, cloud_altitude() * 30.0 * step(frame.eye_altitude, 2.0 * cloud_altitude())) / scale_height());
      light = mix(light, cloud.rgb, cloud.a * clear * smoothstep(0.0, 0.1 * cloud_altitude(), distance - to_cloud));
    }
  }
  return frame.under_water ? under_sea(direction, distance, light) : light;
}

// Narkowicz's fit to the ACES filmic curve (2016), then the sRGB encoding.
vec3 to_display(vec3 light) {
  vec3 x = max(light, 0.0) * frame.exposure;
  vec3 mapped = clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
  return mix(mapped * 12.92, 1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, mapped));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depths[SAMPLES];
  float nearest = 0.0;
  for (int i = 0; i < SAMPLES; ++i) nearest = max(nearest, depths[i] = texelFetch(scene_depth, pixel, i).r);
  if (frame.mask) {
    colour = vec4(vec3(nearest > 0.0 ? 1.0 : 0.0), 1.0);
    return;
  }

  // The samples of a pixel are shaded in two groups at most: those near the front, and those well behind.
  vec4 scene[2] = vec4[](vec4(0.0), vec4(0.0));
  vec2 depth = vec2(0.0);
  vec2 count = vec2(0.0);
  for (int i = 0; i < SAMPLES; ++i) {
    vec2 group = depths[i] < nearest * 0.9 ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
    vec4 texel = texelFetch(scene_colour, pixel, i);
    scene[0] += texel * group.x;
    scene[1] += texel * group.y;
    depth += depths[i] * group;
    count += group;
  }

  vec3 ray = frame.view_ahead + frame.view_right * screen.x + frame.view_down * screen.y;
  float threshold = dither(gl_FragCoord.xy);
  vec3 sum = vec3(0.0);
  for (int group = 0; group < (count.y > 0.0 ? 2 : 1); ++group) {
    float distance = depth[group] > 0.0 ? frame.near_plane * count[group] / depth[group] * length(ray) : far_away;
    sum += to_display(radiance(normalize(ray), distance, scene[group] / count[group], threshold)) * count[group];
  }
  colour = vec4(sum / float(SAMPLES) + (threshold - 0.5) / 255.0, 1.0);
}
