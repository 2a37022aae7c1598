// Terrain vertices: Vertex in proto_mesh.hpp, and ChunkInstance in draw_batches.hpp.

layout(location = 0) in uvec3 packed_vertex;
layout(location = 1) in vec4 chunk_origin;  // In whole steps from the eye, and a step in cells.
layout(location = 2) in vec4 chunk_rest;    // What is left of that offset, in cells, and the Fade.


uint vertex_material() { return packed_vertex.y >> 16 & 255u; }

// Every operation but the last two is exact, so a vertex that two chunks share lands on the same bits in both, whatever
// their levels, and no pixel falls between them.
vec3 vertex_position() {
  vec3 steps = vec3(packed_vertex.x & 0xffffu, packed_vertex.x >> 16, packed_vertex.y & 0xffffu);
  precise vec3 position = ((steps + chunk_origin.xyz) * chunk_origin.w + chunk_rest.xyz) * frame.cell_size;
  return position;
}
