// How a material looks, as TextureShelf packs it.

struct Material {
  vec3 albedo;
  float roughness;
  float top;  // The first of its two layers of texture, where it lies level,
  float side;  // and where it is steep.
  uint cliff;
  uint traits;
  float bumps;
  float glow;
  float clarity;
  float repeats;  // How many times its texture does in four cells.
};

const uint is_metal = 1u, is_plant = 2u, is_turf = 4u, is_regular = 8u, is_recoloured = 16u;
const uint dirt = 3u, dry_grass = 14u, moss = 15u, needles = 19u;

Material material_of(uint number) {
  uvec3 bits = frame.materials[number].xyz;
  vec4 look = unpackUnorm4x8(bits.x);
  vec4 finish = unpackUnorm4x8(bits.z);
  return Material(look.rgb * look.rgb, look.a, float(bits.y & 255u), float(bits.y >> 8 & 255u), bits.y >> 16 & 255u,
                  bits.y >> 24, finish.x * 2.0, finish.y, finish.z, float(bits.z >> 24));
}

bool has(Material material, uint trait) { return (material.traits & trait) != 0u; }
