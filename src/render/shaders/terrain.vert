#version 450
#include "frame.glsl"
#include "surfaces.glsl"
#include "terrain_vertex.glsl"

layout(location = 3) in vec4 light_level;  // Only `with_light`.

invariant gl_Position;
layout(location = 0) out vec4 normal_and_shade;
// Where on its face a block's corner is, or else the material's number and the square of that.
layout(location = 1) out vec3 place_and_shore;
layout(location = 2) flat out vec3 material_sides_fade;
layout(location = 3) out vec3 light;

void main() {
  gl_Position = frame.to_clip * vec4(vertex_position(), 1.0);
  float material = float(vertex_material());
  vec2 place = vec2(material, material * material);
  float sides = 0.0;
  if (with_blocks) {
    // A face's corners lie on a unit circle, or for a wall at (±1, ±1).
    uint corner = packed_vertex.z >> 20 & 15u;
    sides = corner == 0u ? 0.0 : corner < 7u ? 6.0 : corner < 11u ? 4.0 : 5.0;
    float turns = corner < 7u ? float(corner) / 6.0 : corner < 11u ? (float(corner) - 8.5) / 4.0 : float(corner) / 5.0;
    place = vec2(cos(2.0 * pi * turns), sin(2.0 * pi * turns)) * (sides == 4.0 ? sqrt(2.0) : 1.0);
  }
  normal_and_shade = vec4(vertex_normal(packed_vertex.z), float(packed_vertex.z >> 24) / 255.0);
  place_and_shore = vec3(place, float(int(packed_vertex.y) >> 24) / 127.0);
  material_sides_fade = vec3(material, sides, chunk_rest.w);
  light = with_light ? light_level.rgb : vec3(0.0);
}
