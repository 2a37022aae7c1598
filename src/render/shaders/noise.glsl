// Noise for looks alone; nothing here shapes the terrain.

const uvec3 lattice_steps = uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

vec4 random4(uvec4 bits) {
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
  return vec4(ivec4(bits)) * (1.0 / 2147483648.0);
}

// Four numbers from -1 to 1.
vec4 random_in(ivec3 cell) {
  uvec3 terms = uvec3(cell) * lattice_steps;
  return random4(uvec4(terms.x + terms.y + terms.z) * uvec4(1u, 0x68e31da5u, 0xb5297a4du, 0x1b56c4e9u) + 0x51u);
}

// Value noise from -1 to 1 in w, and its gradient in xyz.
vec4 lattice_noise(ivec3 cell, vec3 within) {
  uvec3 terms = uvec3(cell) * lattice_steps;
  uvec4 square = uvec4(terms.x + terms.y + terms.z) +
                 uvec4(0u, lattice_steps.x, lattice_steps.y, lattice_steps.x + lattice_steps.y);
  vec4 low = random4(square);
  vec4 rise = random4(square + lattice_steps.z) - low;
  vec3 t = within * within * (3.0 - 2.0 * within);
  vec4 face = low + rise * t.z;
  vec2 edge = mix(face.xy, face.zw, t.y);
  vec2 rise_edge = mix(rise.xy, rise.zw, t.y);
  vec3 slope = vec3(edge.y - edge.x, mix(face.z - face.x, face.w - face.y, t.x), mix(rise_edge.x, rise_edge.y, t.x));
  return vec4(slope * 6.0 * within * (1.0 - within), mix(edge.x, edge.y, t.x));
}

vec4 noise(vec3 point) { return lattice_noise(ivec3(floor(point)), fract(point)); }

// Noise fixed to the world, with a lattice 2^octave 16ths of a metre wide. The eye's whole position is split in
// integers, so it is as sharp on the far side of Earth as at the origin. A shear hides the lattice's axes.
vec4 world_noise(vec3 position, int octave) {
  ivec3 cell = frame.eye_whole >> octave;
  vec3 rest = (vec3(frame.eye_whole - (cell << octave)) + frame.eye_fraction + position * 16.0) / float(1 << octave);
  ivec3 sheared_cell = cell + cell.yzx;
  vec3 sheared = rest + rest.yzx + 0.37 * float(octave);
  vec4 value = lattice_noise(sheared_cell + ivec3(floor(sheared)), fract(sheared));
  return vec4((value.xyz + value.zxy) * 0.7, value.w);
}
