#version 450
#include "frame.glsl"
#include "terrain_vertex.glsl"

invariant gl_Position;
layout(location = 0) centroid out vec4 position_and_shore;
layout(location = 1) centroid out vec4 normal_and_shade;
layout(location = 2) centroid out vec4 albedo_and_roughness;
layout(location = 3) centroid out vec4 cliff_and_bumps;
layout(location = 4) centroid out vec4 on_face_and_traits;
layout(location = 5) flat out vec3 face_fade_turf;

vec3 unpack_normal(uint bits) {
  vec2 folded = vec2(bits & 1023u, bits >> 10 & 1023u) / 511.0 - 1.0;
  float z = 1.0 - abs(folded.x) - abs(folded.y);
  return normalize(vec3(folded + min(z, 0.0) * (step(0.0, folded) * 2.0 - 1.0), z));
}

void main() {
  vec3 position = vertex_position();
  gl_Position = frame.to_clip * vec4(position, 1.0);

  // A face's corners lie on a unit circle, or for a wall at (±1, ±1).
  uint corner = packed_vertex.z >> 20 & 15u;
  float sides = corner == 0u ? 0.0 : corner < 7u ? 6.0 : corner < 11u ? 4.0 : 5.0;
  float turns = corner < 7u ? float(corner) / 6.0 : corner < 11u ? (float(corner) - 8.5) / 4.0 : float(corner) / 5.0;
  vec2 on_face = vec2(cos(2.0 * pi * turns), sin(2.0 * pi * turns)) * (sides == 4.0 ? sqrt(2.0) : 1.0);

  Material material = frame.materials[vertex_material()];
  position_and_shore = vec4(position, float(int(packed_vertex.y) >> 24) / 127.0);
  normal_and_shade = vec4(unpack_normal(packed_vertex.z), float(packed_vertex.z >> 24) / 255.0);
  albedo_and_roughness = material.albedo;
  cliff_and_bumps = material.cliff;
  on_face_and_traits = vec4(on_face, material.traits.xy);
  face_fade_turf = vec3(sides, chunk_rest.w, material.traits.z);
}
