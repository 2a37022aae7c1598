#version 450
// The surface of a river, a lake or a pool, which is a layer of a chunk's mesh.
#include "frame.glsl"
#include "surfaces.glsl"
#include "terrain_vertex.glsl"

layout(location = 0) out vec4 normal_and_shore;
layout(location = 1) flat out vec2 look_and_fade;

void main() {
  vec3 position = vertex_position();
  // It is brought towards the eye, which moves no pixel, to clear the errors of coarse ground.
  float spacing = chunk_origin.w * 512.0;
  float pull = min(max(spacing - 2.0, 0.0) * frame.cell_size * 0.6 / length(position), 0.02);
  gl_Position = frame.to_clip * vec4(position * (1.0 - pull), 1.0);
  normal_and_shore = vec4(vertex_normal(packed_vertex.z), float(int(packed_vertex.y) >> 24));
  look_and_fade = vec2(float(vertex_material()) - 1.0, chunk_rest.w);
}
