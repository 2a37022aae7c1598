// The sea is a sphere, traced in the composite pass. It has no triangles, so it is smooth at any distance and cannot
// fight the shore for depth.

const vec3 sea_absorption = vec3(0.33, 0.072, 0.05);  // For each metre.
const vec3 sea_colour = vec3(0.004, 0.034, 0.085);

vec3 light_on_sea(Spot spot) { return sunlight_at(spot) * max(dot(spot.up, frame.sun), 0.0) + skylight_at(spot); }

vec3 through_water(vec3 behind, float metres, Spot spot) {
  return mix(sea_colour * light_on_sea(spot), behind, exp(-sea_absorption * metres));
}

vec4 waves(vec3 position, float footprint) {
  float scale = clamp(log2(footprint * 16.0 * 9.0) * 0.5, 1.5, 9.0);
  int octave = 2 * int(scale);
  vec3 flow = vec3(0.31, 0.23, -0.27) * frame.time;
  vec4 sum = world_noise(position + flow, octave) * (1.0 - fract(scale)) +
             world_noise(position - flow * 1.7, octave + 2) +
             world_noise(position + flow.yzx * 2.0, octave + 4) * fract(scale);
  return sum / (1.0 + footprint * 0.25);
}

// The surface from above. `floor_light` comes from `depth` metres down and `path` metres along the ray.
vec3 sea_surface(vec3 direction, float distance, vec3 floor_light, float depth, float path, float threshold) {
  vec3 position = direction * distance;
  Spot spot = Spot(spot_at(position).up, 0.0);
  float footprint = distance * frame.pixel_angle;
  float grazing = max(-dot(direction, spot.up), 0.02);
  vec4 ripple = waves(position, footprint / sqrt(grazing));
  vec3 normal = normalize(spot.up - (ripple.xyz - spot.up * dot(ripple.xyz, spot.up)) * 0.045);

  // Refraction turns the ray down, so no path is much longer than the depth.
  vec3 water = through_water(floor_light, depth + min(path, 1.5 * depth), spot);
  float surf = 0.5 + 0.5 * sin(depth * 14.0 + frame.time * 1.4 + ripple.w * 2.0);
  float foam = ramp(0.3, 0.0, depth + ripple.w * 0.06) * (0.3 + 0.7 * surf) * ramp(1.5, 0.2, footprint);
  water = mix(water, light_on_sea(spot) * 0.85, foam * 0.65);

  vec3 mirrored = reflect(direction, normal);
  mirrored = normalize(mirrored + spot.up * max(0.06 - dot(mirrored, spot.up), 0.0));
  float fresnel =
      (0.02 + 0.7 * pow(1.0 - clamp(-dot(direction, normal), 0.0, 1.0), 5.0)) * ramp(0.0, 0.06, depth);
  vec3 sky = sky_along(spot, mirrored, 3 + detail).light + skylight_at(spot) * 0.1;
  float roughness = mix(0.13, 0.36, ramp(0.0, 8.0, footprint));
  float glint = gloss(normal, -direction, frame.sun, roughness) * (0.02 + 0.3 * fresnel) *
                ramp(0.0, 0.1, dot(normal, frame.sun));
  return mix(water, sky, fresnel) + sunlight_at(spot) * min(glint, 12.0) * 0.5 *
                                        (detail == 0 ? 1.0 : sun_visibility(position, spot.up, threshold));
}

// Anything seen by an eye under the surface.
vec3 under_sea(vec3 direction, float distance, vec3 light) {
  Spot eye = Spot(frame.eye_up, frame.eye_altitude);
  float to_surface = max(eye_crosses(direction, frame.sea_altitude).y, 0.0);
  vec3 gloom = exp(sea_absorption * 0.35 * min(frame.eye_altitude, 0.0));
  vec3 murk = vec3(0.012, 0.11, 0.17) * light_on_sea(Spot(eye.up, 0.0)) * gloom;
  if (to_surface < distance) {
    // The sky shows only through a window overhead; beyond it the surface is a mirror.
    float upward = dot(direction, eye.up) + 0.05 * waves(direction * to_surface, to_surface * frame.pixel_angle).w;
    light = mix(murk * 1.6, light + murk, ramp(0.5, 0.72, upward));
  } else {
    light *= exp(sea_absorption * 0.35 * min(spot_at(direction * distance).altitude, 0.0));
  }
  return mix(murk, light, exp(-(sea_absorption * 0.35 + 0.012) * (min(to_surface, distance) + 2.0)));
}
