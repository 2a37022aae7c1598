// Gives the ground its textures. Each is two layers: a factor for the colour with a height, and then a slope, a factor for
// the roughness, and where it glows. Layer 0 is the relief of a landscape: a slope, a height and broad patches.

layout(set = 0, binding = 9) uniform sampler2DArray textures;

const float tile_cells = 4.0;

// `pixel` is how much of the texture one covers.
vec4 read_texture(vec2 place, float layer, float pixel) {
  return textureLod(textures, vec3(place, layer), log2(pixel * frame.texture_size));
}

// From -1 to 1. It is read at two sizes, which slide to larger ones with distance. `pixel` is in cells.
vec4 relief_at(Chart chart, float pixel) {
  float steps = clamp(log2(pixel * 700.0) * 0.5 - 3.0, 0.0, 9.0);
  int size = 6 + 2 * int(steps);
  vec2 place = place_on(chart, size + 4) / float(1 << size);
  pixel /= float(1 << size);
  vec4 coarse = read_texture(place * 0.25, 0.0, pixel * 0.25) * 2.0 - 1.0;
  vec4 fine = read_texture(place.yx + coarse.zw * 0.07, 0.0, pixel).yxzw * 2.0 - 1.0;
  float blend = fract(steps);
  return mix(fine, coarse, blend) * inversesqrt(1.0 - 2.0 * blend * (1.0 - blend));
}

// Keeps a meadow from being one flat green, and gives a plain its woods and fields from the air.
vec3 varied(vec3 albedo, vec4 relief, float far) {
  float green = clamp((albedo.g - 0.5 * (albedo.r + albedo.b)) / (albedo.g + 1e-3) * 1.8, 0.0, 1.0);
  vec3 tint = 1.0 + relief.w * mix(vec3(0.14, 0.11, 0.07), vec3(0.62, 0.25, 0.05), green) +
              relief.z * mix(vec3(0.2), vec3(0.5, 0.3, 0.3), green) * (0.3 + 0.7 * far);
  float woods = ramp(-0.05, -0.3, relief.z * 0.7 + relief.w * 0.6) * green * far;
  return mix(albedo, vec3(dot(albedo, vec3(0.36))) * vec3(1.0, 1.0, 0.7), 0.25 * far * green) * max(tint, 0.2) *
         mix(vec3(1.0), vec3(0.55, 0.68, 0.75), woods);
}

struct Patch {
  vec3 normal;       // These two are along the chart's axes,
  vec3 face;         // and the second is without any bevel.
  vec3 place;        // On the chart.
  uint first;        // Its materials,
  uint second;
  float share;       // and how much there is of the second.
  float wall_height;  // Negative, unless it is a block's.
  float pixel;       // In cells.
};

// Which way a texture lies: flat, or up a wall that faces one of eight ways. So none is stretched by more than a third.
struct Projection {
  vec2 place;
  vec3 right;
  vec3 down;
  bool is_wall;
};

Projection project(vec3 place, vec3 facing) {
  vec2 along = vec2(-facing.y, facing.x);
  along = sign(along) * step(0.414 * max(abs(along.x), abs(along.y)), abs(along));
  along *= along.x * along.y != 0.0 ? 0.75 : 1.0;
  return abs(facing.z) < 0.72 ? Projection(vec2(dot(place.xy, along), -place.z), vec3(along, 0.0), vec3(0.0, 0.0, -1.0), true)
                              : Projection(vec2(place.x, -place.y), vec3(1.0, 0.0, 0.0), vec3(0.0, -1.0, 0.0), false);
}

float layer_of(Material material, Projection way) { return way.is_wall ? material.side : material.top; }

vec2 place_in(Material material, Projection way, vec2 warp) {
  return way.place * (material.repeats / tile_cells) + (has(material, is_regular) ? vec2(0.0) : warp);
}

vec3 colour_factor(Material material, vec3 texel) {
  vec3 factor = 4.0 * texel * texel;
  return has(material, is_recoloured) ? vec3(dot(factor, vec3(0.5, 0.4, 0.1))) : factor;
}

// Sets the surface's look, and returns the light that it gives. `grain` is noise of about a cell, and `far` rises to 1
// where cells are too small to see.
vec3 cover_ground(inout Surface surface, Patch ground, Chart chart, vec4 relief, vec4 grain, float far) {
  bool is_block = ground.wall_height >= 0.0;
  uint first = ground.share > 0.5 ? ground.second : ground.first;
  uint second = ground.share > 0.5 ? ground.first : ground.second;
  float share = min(ground.share, 1.0 - ground.share);
  Material material = material_of(first);
  // Turf gives way to rock on a cliff, and to soil down the side of a block. That is less from afar, where a hill is
  // mostly sides.
  float bare = is_block ? ramp(1.0, 0.4, ground.wall_height + 0.1 + 0.36 * ramp(0.03, 0.35, ground.pixel))
                        : ramp(0.8, 0.56, ground.face.z - far * 0.1 * dot(relief.xy, relief.xy));
  if (has(material, is_turf) && (bare > share || is_block)) {
    second = is_block && material.albedo.b < 0.5 ? dirt : material.cliff;
    share = bare;
  }
  share += (relief.z * 0.9 * far + grain.w * 0.25) * min(4.0 * share * (1.0 - share), 1.0) * (is_block ? 0.3 : 1.0);

  if (detail == 0) {
    material = material_of(share > 0.5 ? second : first);
  }
  Projection way = project(ground.place, ground.face + (is_block || has(material, is_regular) ? vec3(0.0) : grain.xyz * 0.12));
  // Bending a natural texture a little hides that it repeats.
  vec2 warp = (way.is_wall ? vec2(relief.w, 0.4 * relief.z) : relief.zw) * 0.22 * (1.0 - far);
  float pixel = ground.pixel / tile_cells;
  vec4 texel = read_texture(place_in(material, way, warp), layer_of(material, way), pixel * material.repeats);
  vec3 albedo = material.albedo * colour_factor(material, texel.rgb);
  vec4 finish = vec4(0.5, 0.5, 0.5, texel.a);
  if (detail > 0) {
    // Whichever stands higher shows.
    Material other = material_of(second);
    vec4 others = read_texture(place_in(other, way, warp), layer_of(other, way), pixel * other.repeats);
    float soft = 0.06 + 0.5 * far;
    float shown = ramp(-soft, soft, (share - 0.5) * 1.9 + (others.a - texel.a) * 0.9 * (1.0 - far));
    albedo = mix(albedo, other.albedo * colour_factor(other, others.rgb), shown);
    if (shown > 0.5) {
      material = other;
      texel = others;
    }
    finish = read_texture(place_in(material, way, warp), layer_of(material, way) + 1.0, pixel * material.repeats);
  }
  vec2 slope = (finish.xy * 2.0 - 1.0) * 1.5 * material.bumps;
  float wild = has(material, is_regular) ? 0.0 : 1.0;
  if (detail > 0) {
    // The same texture, much larger, shapes a cliff from across a valley. Turf has the relief alone.
    const float larger = 1.0 / 16.0;
    vec2 place = way.place * (larger / tile_cells) + warp * 0.1;
    float strength = wild * (has(material, is_turf) ? 0.0 : mix(0.3, 1.0, ramp(0.01, 0.12, ground.pixel)));
    albedo *= mix(vec3(1.0), colour_factor(material, read_texture(place, layer_of(material, way), pixel * larger).rgb), 0.8 * strength);
    slope += (read_texture(place, layer_of(material, way) + 1.0, pixel * larger).xy * 2.0 - 1.0) * strength * (is_block ? 0.0 : 1.3);
  }

  // Rough land has more relief than a plain, and none is added where the mesh itself has it.
  float rugged = (has(material, is_turf) ? 0.42 : 0.7) + 3.0 * min(1.0 - ground.face.z, 0.15);
  vec3 tilt = way.right * slope.x + way.down * slope.y + vec3(relief.xy * rugged * far * wild, 0.0);
  surface.normal = normalize(chart.axes * (ground.normal - tilt + ground.face * dot(tilt, ground.face)));
  surface.albedo = mix(albedo, varied(albedo, relief, far), wild);
  surface.roughness = clamp(material.roughness * finish.z * 2.0, 0.1, 1.0);
  surface.metal = has(material, is_metal) ? 1.0 : 0.0;
  surface.translucency = has(material, is_plant) ? 0.12 : 0.0;
  surface.occlusion *= min(0.7 + 0.65 * texel.a, 1.0);
  return albedo * sqrt(material.albedo) * material.glow * glow_radiance() * mix(0.12, 1.25, finish.a);
}
