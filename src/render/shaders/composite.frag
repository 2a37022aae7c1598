#version 450
// Adds liquids, the sea, the sky and the air to the lit terrain, and maps the result to the display's range.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "sky.glsl"
#include "sea.glsl"
#include "display.glsl"
#include "scene_samples.glsl"

layout(set = 0, binding = 2) uniform sampler2D scene_colour;
layout(set = 0, binding = 10) uniform sampler2D sky_picture;
layout(set = 0, binding = 11) uniform sampler2D cloud_picture;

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

// The same for the nearest surface of any other liquid, and the sea with it.
vec3 add_liquid(vec3 direction, inout float distance, vec4 scene, float threshold) {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 surface = texelFetch(liquid_surfaces, pixel, 0);
  float to_liquid = distance_at(texelFetch(liquid_depth, pixel, 0).r, view_ray(screen));
  float height = (spot_at(direction * to_liquid).altitude - frame.sea_altitude) / (frame.cell_size + to_liquid * 0.002);
  float behind = distance;
  vec3 with_sea = add_sea(direction, distance, scene, threshold);
  bool is_under_sea = distance < behind && height < -0.25;
  if (to_liquid >= behind || is_under_sea) return with_sea;
  // One that is level with the sea takes its place.
  bool is_over_sea = height > 0.25;
  vec3 floor_light = behind == far_away ? skylight_at(spot_at(direction * to_liquid)) : is_over_sea ? with_sea : scene.rgb;
  behind = is_over_sea ? distance : behind;
  distance = to_liquid;
  return liquid_surface(frame.liquids[int(surface.a + 0.5)], normalize(surface.xyz + 1e-6), direction, distance, behind,
                        floor_light, threshold);
}

vec3 sky_behind(vec3 direction) {
  vec4 sky = textureLod(sky_picture, screen * 0.5 + 0.5, 0.0);
  vec3 thickness = (frame.rayleigh + frame.mie + 1e-6) / (frame.rayleigh.g + frame.mie + 1e-6);
  return sky.rgb + space_along(direction, sky.g * frame.exposure) * pow(vec3(max(sky.a, 1e-6)), thickness);
}

vec3 radiance(vec3 direction, float distance, float threshold) {
  vec3 light = vec3(0.0);
  if (sight != open_air) {
    vec4 scene = texelFetch(scene_colour, ivec2(gl_FragCoord.xy), 0);
    light = sight == shallows ? add_sea(direction, distance, scene, threshold)
            : sight == liquid ? add_liquid(direction, distance, scene, threshold)
                              : scene.rgb;
    Air air = air_to_ground(direction, distance, 2 + detail);
    light = light * air.passing + air.light * mix(0.8, 0.4, ramp(0.1, 0.8, -dot(direction, spot_at(direction * distance).up)));
  }
  if (sight == open_air || (sight == under_water && distance == far_away)) light = sky_behind(direction);
  if (sight != dry_land) {
    vec4 cloud = textureLod(cloud_picture, screen * 0.5 + 0.5, 0.0);
    if (sight != open_air) cloud *= ramp(0.0, 0.1 * cloud_altitude(), distance - distance_to_cloud(direction));
    light = light * (1.0 - cloud.a) + cloud.rgb;
  }
  return sight == under_water ? under_sea(direction, distance, light) : light;
}

void main() {
  vec3 ray = view_ray(screen);
  float depth = sight == open_air ? 0.0 : pixel_depth();
  float threshold = dither(gl_FragCoord.xy);
  colour = to_display(radiance(normalize(ray), distance_at(depth, ray), threshold)) + vec4(vec3(threshold - 0.5) / 255.0, 0.0);
  if (frame.mask) colour = vec4(vec3(depth > 0.0 ? 1.0 : 0.0), 0.0);
}
