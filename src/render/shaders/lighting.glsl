// Sun, sky and lamp on a surface.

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

float sun_visibility(vec3 position, vec3 normal, float threshold) {
  // The finest map that holds the point. Near its edge, pixels go over to the next one by one.
  float map = 0.0;
  vec3 at = vec3(0.0);
  [[unroll]] for (int i = max_shadow_maps - 1; i >= 1; --i) {
    if (i > sun_maps) continue;
    float texel = frame.shadow_texel[i].x;
    vec3 in_map = in_shadow_map(i, position + normal * (1.9 * texel + 0.04) + frame.sun * texel);
    if (off_centre(in_map) < 0.96 - 0.1 * threshold) {
      map = float(i);
      at = in_map;
    }
  }
  if (map == 0.0) return 1.0;
  if (detail == 0) return shadow_tap(map, at);
  vec3 spread = vec3(0.7, -0.7, 0.0) * frame.shadow_texel[1].w;
  return 0.25 * (shadow_tap(map, at + spread.xxz) + shadow_tap(map, at + spread.xyz) +
                 shadow_tap(map, at + spread.yxz) + shadow_tap(map, at + spread.yyz));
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
  const int taps = detail == 0 ? 2 : 8;
  float seen = 2.0 * shadow_tap(0.0, at + vec3(0.0, 0.0, 1.0) * per_metre);
  vec2 spoke = vec2(1.0, 0.0);
  [[unroll]] for (int i = 1; i <= taps; ++i) {
    float reach = (detail == 0 ? 4.0 : 6.0) * float(i) / float(taps);
    spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke;
    seen += shadow_tap(0.0, at + vec3(spoke * reach, 1.0 + 1.6 * reach) * per_metre);
  }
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
};

vec3 light_surface(Surface surface, Spot spot, float threshold) {
  float distance = length(surface.position);
  vec3 to_eye = -surface.position / distance;
  vec3 diffuse = surface.albedo * (1.0 - 0.8 * surface.metal);
  vec3 specular = mix(vec3(0.035), surface.albedo, surface.metal);

  vec3 sun = sunlight_at(spot);
  float facing = dot(surface.normal, frame.sun);
  float direct = max(facing, 0.0) * ramp(-0.08, 0.08, dot(surface.base_normal, frame.sun));
  vec3 light = (diffuse + specular * gloss(surface.normal, to_eye, frame.sun, surface.roughness)) * direct * sun *
               sun_visibility(surface.position, surface.base_normal, threshold) * mix(surface.occlusion, 1.0, 0.45);

  float upward = dot(surface.normal, spot.up) * 0.5 + 0.5;
  vec3 bounce = sun * max(dot(spot.up, frame.sun), 0.0) * vec3(0.17, 0.16, 0.11);
  vec3 ambient = skylight_at(spot) * (0.35 + 0.65 * upward) + bounce * (1.0 - upward) + sun * surface.translucency;
  light +=
      surface.albedo * surface.occlusion * (ambient * sky_visibility(surface.position, surface.base_normal) + 0.0004);

  float beam = 0.3 + 0.7 * ramp(0.7, 0.97, dot(-to_eye, frame.view_ahead));
  float lamp = frame.lamp * beam * max(dot(surface.normal, to_eye), 0.0) / (1.0 + distance * distance * 0.02);
  return light + (diffuse + specular * gloss(surface.normal, to_eye, to_eye, surface.roughness)) * surface.occlusion *
                     lamp * vec3(1.0, 0.84, 0.62);
}
