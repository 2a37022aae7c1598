#version 450
// Blades of grass, flowers, leaves and pebbles. Each instance is a sprout, and each four vertices a kite.
#include "frame.glsl"
#include "noise.glsl"
#include "material.glsl"
#include "surfaces.glsl"

// SprigInstance.
layout(location = 0) in vec4 origin_and_count;
layout(location = 1) in uvec4 sprout;

layout(location = 0) out vec4 albedo_and_occlusion;
layout(location = 1) flat out uvec4 bits;

const uint grass = 1u, leaves = 2u, pebbles = 3u;

struct Kite {
  vec3 corner;
  vec3 normal;
  vec3 albedo;
  float occlusion;
  float translucency;
};

void main() {
  int number = gl_VertexIndex >> 2;
  int corner = gl_VertexIndex & 3;
  // From its foot to its tip, and from side to side.
  float along = corner == 0 ? 0.0 : corner == 3 ? 1.0 : 0.4;
  float across = corner == 1 ? -1.0 : corner == 2 ? 1.0 : 0.0;
  uint kind = sprout.y >> 8 & 255u;
  uint made_of = sprout.y & 255u;
  Material material = material_of(made_of);
  vec3 normal = vertex_normal(sprout.x);
  vec3 up = spot_at(origin_and_count.xyz).up;
  // The first three of a flower share a place, as do the two halves of a pebble.
  vec4 own = random_in(ivec3(int(sprout.z), 0, 1));
  bool has_flower = kind == grass && own.w > (made_of == moss ? 0.97 : 0.86) - 0.25 * float(sprout.y >> 24 & 1u) && made_of != dry_grass;
  bool is_flower = has_flower && number < 4;
  int group = kind == pebbles ? number >> 1 : is_flower ? 0 : number;
  vec4 place = random_in(ivec3(int(sprout.z), group, 2));
  vec4 form = random_in(ivec3(int(sprout.z), group, 3));
  float distance = length(origin_and_count.xyz) / frame.cell_size;
  float grown = clamp((origin_and_count.w - float(is_flower ? 0 : kind == pebbles ? 2 * group : number)) / (0.5 + 0.15 * origin_and_count.w), 0.0, 1.0);

  vec3 right = normalize(cross(normal, abs(dot(normal, up)) > 0.5 ? vec3(0.48, 0.6, 0.64) - up * dot(up, vec3(0.48, 0.6, 0.64)) + 1e-3 : up));
  vec3 ahead = cross(normal, right);
  // A block's top is narrower than the space between a smooth surface's vertices.
  uint sides = sprout.x >> 20 & 15u;
  vec2 disc = vec2(cos(pi * place.x), sin(pi * place.x));
  vec3 foot = (right * disc.x + ahead * disc.y) * sqrt(place.y * 0.5 + 0.5) * (sides != 0u ? 0.5 : 0.62);
  vec3 heading = right * cos(pi * form.x) + ahead * sin(pi * form.x);
  vec3 side = cross(normal, heading);
  float phase = float(sprout.y >> 16 & 255u) * (2.0 * pi / 256.0);
  float gust = sin(frame.time * 1.31 + phase) * 0.6 + sin(frame.time * 3.49 + 3.0 * phase + place.z * 2.0) * 0.25 + 0.4;
  vec3 wind = frame.mie > 0.0 ? right * gust : vec3(0.0);

  Kite kite;
  if (kind == leaves) {
    bool is_needle = made_of == needles;
    float size = (0.3 + 0.1 * form.y + 0.011 * distance) * grown;
    vec3 outward = normalize(normal * (0.55 + 0.4 * form.z) + heading * 0.8 - up * (is_needle ? 0.6 : 0.15));
    vec3 width = normalize(cross(outward, up + form.yzw * 0.7));
    vec3 face = cross(width, outward);
    kite = Kite(foot + normal * (0.06 * place.z - 0.03) + (outward * (is_needle ? 1.5 : 1.1) + wind * 0.12) * along * size +
                    width * across * size * (is_needle ? 0.24 : 0.36),
                normalize(normal + face * 0.8), material.albedo * (1.15 + form.w * vec3(0.45, 0.32, 0.2)), 0.65 + 0.35 * along, 0.3);
  } else if (kind == pebbles) {
    float size = (0.035 + 0.1 * pow(abs(form.y), 5.0)) * grown;
    float half_of = (number & 1) == 0 ? 1.0 : -1.0;
    vec3 shape = corner == 0 ? side * 0.75 : corner == 3 ? -side * 0.75 : corner == 1 ? heading * half_of : normal * 0.8 + heading * 0.2 * form.z;
    kite = Kite(foot + (shape - normal * 0.15) * size, normalize(normal + heading * half_of * 0.6),
                mix(material.albedo, vec3(0.24, 0.23, 0.21), 0.55) * (1.05 + 0.35 * form.w), corner == 2 ? 1.0 : 0.7, 0.0);
  } else {
    float height = (0.25 + 0.1 * form.y + 0.11 * own.x) * (made_of == moss ? 0.75 : made_of == dry_grass ? 1.25 : 1.0);
    height = (is_flower ? 0.42 + 0.08 * form.y : height) * grown;
    vec3 lean = heading * (is_flower ? 0.1 : 0.4 + 0.3 * form.z) + wind * 0.25;
    float width = (0.011 + 0.0021 * distance) * (detail == 0 ? 1.8 : 1.0) * grown;
    vec3 green = material.albedo * mix(vec3(0.8, 0.85, 0.8), vec3(1.55, 1.35, 0.95), along) * (1.0 + form.w * vec3(0.3, 0.16, 0.1));
    kite = Kite(foot + (up * along + lean * along * along) * height - up * 0.04 * (1.0 - along) + side * across * width,
                normalize(normal + heading * 0.35), green, 0.6 + 0.4 * min(along * 1.6, 1.0), 0.25);
    if (is_flower && number > 0) {
      float turn = float(number) * pi / 3.0;
      vec3 spoke = heading * cos(turn) + side * sin(turn);
      vec3 petal = spoke * (corner == 0 ? -1.0 : corner == 3 ? 1.0 : 0.0) + cross(up, spoke) * across * 0.42;
      petal += up * (dot(petal, heading) * 0.7 + 0.02 * float(number));
      kite.corner = foot + (up + lean) * height + petal * (0.05 + 0.0022 * distance) * grown;
      kite.albedo = own.y > 0.45 ? vec3(0.85, 0.83, 0.75) : own.y > -0.1 ? vec3(0.85, 0.6, 0.04) : own.y > -0.6 ? vec3(0.3, 0.24, 0.8) : vec3(0.75, 0.06, 0.05);
      kite.occlusion = 1.0;
    }
  }
  gl_Position = frame.to_clip * vec4(origin_and_count.xyz + kite.corner * frame.cell_size, 1.0);
  albedo_and_occlusion = vec4(sqrt(kite.albedo), kite.occlusion * float(sprout.x >> 24) / 255.0);
  bits = uvec4(pack_normal(kite.normal) | sprig << 22, sprout.w & 0xff000000u, sprout.w & 0xffffffu | 25u << 24,
               uint(kite.translucency * 255.0) << 24);
}
