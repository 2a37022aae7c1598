// Sun, moon, sky, cells and lamps on a surface.

layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadow_maps;

float shadow_tap(float map, vec3 at) { return textureGrad(shadow_maps, vec4(at.xy, map, at.z), vec2(0.0), vec2(0.0)); }

vec3 in_shadow_map(int map, vec3 position) {
  vec3 clip = (frame.to_shadow[map] * vec4(position, 1.0)).xyz;
  return vec3(clip.xy * 0.5 + 0.5, clip.z);
}

// 0 in the middle of a map and 1 at its edge.
float off_centre(vec3 at) {
  vec3 offset = abs(at - 0.5) * 2.0;
  return max(max(offset.x, offset.y), step(1.0, offset.z));
}

// Of the sun, or of the moon while that shines.
float sun_visibility(vec3 position, vec3 normal, float threshold) {
  vec3 towards = frame.moonlight.b > 0.0 ? frame.moon : frame.sun;
  // The finest map that holds the point. Near its edge, pixels go over to the next one by one.
  float map = 0.0;
  vec3 at = vec3(0.0);
  [[unroll]] for (int i = max_shadow_maps - 2; i >= 1; --i) {
    if (i > sun_maps) continue;
    float texel = frame.shadow_texel[i].x;
    vec3 in_map = in_shadow_map(i, position + normal * (1.9 * texel + 0.04) + towards * texel);
    if (off_centre(in_map) < 0.96 - 0.1 * threshold) {
      map = float(i);
      at = in_map;
    }
  }
  if (map == 0.0) return 1.0;
  if (detail == 0) return shadow_tap(map, at);
  vec3 spread = vec3(0.7, -0.7, 0.0) * frame.shadow_texel[1].w;
  float seen = 0.25 * (shadow_tap(map, at + spread.xxz) + shadow_tap(map, at + spread.xyz) +
                       shadow_tap(map, at + spread.yxz) + shadow_tap(map, at + spread.yyz));
  vec4 texel = frame.shadow_texel[figure_map];
  at = in_shadow_map(figure_map, position + (normal + towards) * 1.5 * texel.x);
  return seen * max(shadow_tap(float(figure_map), at * vec3(texel.zz, 1.0)), ramp(0.8, 0.95, off_centre(at)));
}

// How much sky a point sees past the ground around it, from a map of that ground's height. This is what makes caves
// dark and leaves an open pit light.
float sky_visibility(vec3 position, vec3 normal) {
  vec3 at = in_shadow_map(0, position + normal * 1.1);
  float edge = ramp(0.72, 0.88, off_centre(at));
  if (edge == 1.0) return frame.open_sky;
  vec4 texel = frame.shadow_texel[0];
  vec3 per_metre = vec3(vec2(texel.w / texel.x), -texel.y);
  at.xy *= texel.z;
  const int taps = 4 * detail;
  float overhead = shadow_tap(0.0, at + vec3(0.0, 0.0, detail == 0 ? 2.5 : 1.0) * per_metre);
  float seen = 0.0;
  vec2 spoke = vec2(1.0, 0.0);
  [[unroll]] for (int i = 1; i <= taps; ++i) {
    float reach = 6.0 * float(i) / float(max(taps, 1));
    spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke;
    seen += shadow_tap(0.0, at + vec3(spoke * reach, 1.0 + 1.6 * reach) * per_metre);
  }
  // The slanting taps would see through the thin roof of a cave.
  seen = 2.0 * overhead + seen * max(overhead, frame.open_sky);
  return mix(sqrt(seen / float(taps + 2)), frame.open_sky, edge);
}

// The GGX lobe (Walter et al., 2007) with Kelemen's visibility term, times π.
float gloss(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
  vec3 half_way = normalize(to_eye + to_light + 1e-6);
  float alpha = roughness * roughness;
  float cosine = max(dot(normal, half_way), 0.0);
  float spread = cosine * cosine * (alpha * alpha - 1.0) + 1.0;
  float grazing = max(dot(to_light, half_way), 0.3);
  return alpha * alpha / (spread * spread * 4.0 * grazing * grazing);
}

struct Surface {
  vec3 position;
  vec3 normal;       // With its fine relief.
  vec3 base_normal;  // Without.
  vec3 albedo;
  float roughness;
  float metal;
  float translucency;
  float occlusion;
  vec3 cell_light;  // Its level.
};

// It counts for less by day, as it would to an eye. ViewLight forgets it a little beyond where it has faded.
vec3 light_of_cells(vec3 level, float distance) {
  return level * level * level * (0.16 + 0.085 * frame.exposure) * ramp(640.0, 480.0, distance / frame.cell_size);
}

// In the light of the moon, the eye sees little colour but blue.
vec3 by_night(vec3 light, Spot spot) {
  return mix(light, dot(light, vec3(0.25, 0.55, 0.2)) * vec3(0.52, 0.72, 1.12), 0.68 * ramp(-0.08, -0.26, dot(spot.up, frame.sun)));
}

// For what glows as a material does.
float glow_radiance() { return (1.3 + 0.13 * frame.exposure) / frame.exposure; }

vec3 light_surface(Surface surface, Spot spot, float threshold) {
  float distance = length(surface.position);
  vec3 to_eye = -surface.position / distance;
  vec3 diffuse = surface.albedo * (1.0 - 0.8 * surface.metal);
  vec3 specular = mix(vec3(0.035), surface.albedo, surface.metal);

  bool is_night = frame.moonlight.b > 0.0;
  vec3 towards = is_night ? frame.moon : frame.sun;
  vec3 sun = is_night ? frame.moonlight * ramp(-0.05, 0.2, dot(spot.up, frame.moon)) : sunlight_at(spot);
  float direct = max(dot(surface.normal, towards), 0.0) * ramp(-0.08, 0.08, dot(surface.base_normal, towards));
  // Leaves and blades shine when the sun is behind them.
  float behind = max(-dot(to_eye, towards), 0.0);
  vec3 through = surface.albedo * vec3(1.1, 1.15, 0.5) * surface.translucency * (0.4 + 1.4 * behind * behind);
  vec3 light = ((diffuse + specular * gloss(surface.normal, to_eye, towards, surface.roughness)) * direct + through) * sun *
               sun_visibility(surface.position, surface.base_normal, threshold) * mix(surface.occlusion, 1.0, 0.2);

  float upward = dot(surface.normal, spot.up) * 0.5 + 0.5;
  vec3 bounce = sun * max(dot(spot.up, towards), 0.0) * vec3(0.2, 0.19, 0.12);
  vec3 ambient = skylight_at(spot) * (0.4 + 0.6 * upward) + bounce * (1.0 - upward) + sun * surface.translucency * 0.35;
  // Some daylight finds its way into a house, and the dark of a cave is not quite black.
  ambient *= mix(0.1 * frame.open_sky, 1.0, sky_visibility(surface.position, surface.base_normal));
  float facing = max(dot(surface.normal, to_eye), 0.0);
  light += surface.albedo * surface.occlusion * (ambient + vec3(0.0060, 0.0070, 0.0105) * (0.3 + 0.7 * facing));
  light = by_night(light, spot) + surface.albedo * surface.occlusion * light_of_cells(surface.cell_light, distance) *
                                      (0.55 + 0.2 * upward + 0.35 * facing);

  for (int i = 0; i < frame.lamp_count; ++i) {
    Lamp lamp = frame.lamps[i];
    vec3 to_lamp = lamp.position.xyz - surface.position;
    float squared = dot(to_lamp, to_lamp) + 1e-4;
    to_lamp *= inversesqrt(squared);
    float reach = min(squared * lamp.position.w, 1.0);
    float beam = ramp(lamp.direction.w, mix(lamp.direction.w, 1.0, 0.8), -dot(to_lamp, lamp.direction.xyz));
    float strength = (1.0 - reach) * (1.0 - reach) / (1.0 + 14.0 * reach) * mix(lamp.colour.w, 1.0, beam) *
                     (max(dot(surface.normal, to_lamp), 0.0) + surface.translucency);
    light += (detail == 0 ? diffuse : diffuse + specular * gloss(surface.normal, to_eye, to_lamp, surface.roughness)) *
             surface.occlusion * strength * lamp.colour.rgb;
  }
  return light;
}
