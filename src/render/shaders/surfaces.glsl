// What the pass of surfaces leaves in each pixel, to be lit later.
//   x: the normal in 22 bits, the kind in 2, and a byte of occlusion.
//   y: two materials and the share of the second, or else a colour; then the shore.
//   z: the level of the cells' light; then the height up a wall, or else roughness and metal.
//   w: the normal of a block's face, or else the light that is given, and the translucency.

const uint smooth_ground = 0u, block = 1u, figure = 2u, sprig = 3u;
const float brightest_emission = 6.0;

uint pack_normal(vec3 normal) {
  normal /= abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-9;
  uvec2 bits = uvec2((normal.xy - min(normal.z, 0.0) * (step(0.0, normal.xy) * 2.0 - 1.0)) * 1023.0 + 1023.5);
  return bits.x | bits.y << 11;
}

vec3 unfold_normal(vec2 folded) {
  float z = 1.0 - abs(folded.x) - abs(folded.y);
  return normalize(vec3(folded + min(z, 0.0) * (step(0.0, folded) * 2.0 - 1.0), z));
}

vec3 unpack_normal(uint bits) { return unfold_normal(vec2(bits & 2047u, bits >> 11 & 2047u) / 1023.0 - 1.0); }

// As Vertex has it.
vec3 vertex_normal(uint bits) { return unfold_normal(vec2(bits & 1023u, bits >> 10 & 1023u) / 511.0 - 1.0); }

uint pack_form(vec3 normal, uint kind, float occlusion) {
  return pack_normal(normal) | kind << 22 | uint(clamp(occlusion, 0.0, 1.0) * 255.0 + 0.5) << 24;
}

uint pack_shore(float shore) { return uint(int(floor(shore * 127.0 + 0.5))) << 24; }
float unpack_shore(uint bits) { return float(int(bits) >> 24) / 127.0; }
