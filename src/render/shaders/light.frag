#version 450
// Textures and lights whatever the pass of surfaces has left in a pixel.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "material.glsl"
#include "surfaces.glsl"
#include "chart.glsl"
#include "far_prisms.glsl"
#include "ground.glsl"
#include "scene_samples.glsl"

// Alpha carries the shore to the composite pass, which draws the sea.
layout(location = 0) out vec4 colour;

// Where prisms are too small to see, the land keeps their shade.
void show_prisms(inout Patch ground, inout Surface surface, Chart chart, vec3 direction, float cells, float noise) {
  const float fewest_pixels = 3.4;
  float doublings = max(ceil(log2(cells * fewest_pixels) + noise * 0.15), 0.0);
  vec3 stretch = vec3(chart.stretch, 1.0, 1.0);
  Prism prism = find_prism(ground.place, direction * chart.axes * stretch, ground.face / stretch, exp2(min(doublings, 2.0)));
  float clear = ramp(3.2, 0.9, cells);
  surface.occlusion *= mix(0.8, prism.shade, clear);
  // Far walls all face downhill, or their columns would shimmer as stripes.
  vec3 downhill = vec3(normalize(ground.face.xy + 1e-6), 0.0);
  vec3 facing = prism.normal.z != 0.0 ? prism.normal : mix(prism.normal, downhill, 0.75 * ramp(0.35, 0.9, cells));
  ground.normal = normalize(mix(ground.normal, facing, clear * 0.9));
  if (clear + noise * 0.2 < 0.5) return;
  ground.face = prism.normal;
  ground.place = prism.place;
  ground.wall_height = prism.height;
}

void main() {
  uvec4 bits = pixel_surface();
  vec3 ray = view_ray(screen);
  vec3 position = ray * (frame.near_plane / max(pixel_depth(), 1e-12));
  float distance = length(position);
  vec3 direction = position / distance;
  Spot spot = spot_at(position);
  uint kind = bits.x >> 22 & 3u;
  vec3 normal = unpack_normal(bits.x);
  vec3 face = with_terraces && kind == block ? unpack_normal(bits.w) : normal;
  vec4 levels = unpackUnorm4x8(bits.z);
  float shore = unpack_shore(bits.y);
  Surface surface = Surface(position, normal, face, vec3(0.0), 1.0, 0.0, 0.0, float(bits.x >> 24) / 255.0, levels.rgb);

  Chart chart = chart_at(position, spot);
  float cells = distance * frame.pixel_angle / frame.cell_size;
  float pixel = cells * inversesqrt(max(abs(dot(face, direction)), 0.04));
  float far = ramp(0.1, 2.5, cells);
  vec4 relief = relief_at(chart, mix(cells, pixel, far));
  vec4 grain = detail > 0 ? world_noise(position, 4 + 2 * int(clamp(log2(cells * frame.cell_size * 14.0) * 0.5, 0.0, 9.0)))
                          : vec4(0.0, 0.0, 0.0, relief.x);
  Patch ground = Patch(normal * chart.axes, face * chart.axes, vec3(place_on(chart, 10), chart.height), bits.y & 255u,
                       bits.y >> 8 & 255u, float(bits.y >> 16 & 255u) / 255.0, kind == block ? levels.a : -1.0, pixel);
  if (with_terraces && kind == smooth_ground) show_prisms(ground, surface, chart, direction, cells, grain.w);
  vec3 given = cover_ground(surface, ground, chart, relief, grain, far);
  if (frame.has_sea && shore < 0.0) surface.albedo *= 1.0 - 0.25 * ramp(0.3, 0.0, spot.altitude);

  if (kind >= figure) {
    vec3 albedo = unpack_colour(bits.y);
    surface = Surface(position, normal, normal, kind == sprig ? varied(albedo, relief, 0.0) : albedo,
                      float(bits.z >> 24 & 31u) / 31.0, float(bits.z >> 29) / 7.0, float(bits.w >> 24) / 255.0,
                      float(bits.x >> 24) / 255.0, levels.rgb);
    given = unpack_colour(bits.w) * (brightest_emission / frame.exposure);
  }
  colour = vec4(light_surface(surface, spot, dither(gl_FragCoord.xy)) + given, shore);
}
