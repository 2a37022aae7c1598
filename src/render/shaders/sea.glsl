// The sea is a sphere, traced in the composite pass. It has no triangles, so it is smooth at any distance and cannot
// fight the shore for depth. Other liquids have triangles, and are shaded by the same code.

vec3 light_on_sea(Spot spot) {
  return sunlight_at(spot) * max(dot(spot.up, frame.sun), 0.0) + skylight_at(spot) + frame.moonlight * 0.5;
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

// A point on the surface of the sea, or of any liquid.
struct Water {
  Liquid look;
  Spot spot;
  vec3 normal;
  vec4 ripple;
  float foam;      // Besides that of the shore.
  float daylight;  // 0 in a cave.
};

vec4 waves_at(vec3 direction, float distance, vec3 up, vec3 drift) {
  return waves(direction * distance - drift, distance * frame.pixel_angle / sqrt(max(-dot(direction, up), 0.02)));
}

// The surface from above. `floor_light` comes from `depth` metres down and `path` metres along the ray.
vec3 water_surface(Water at, vec3 direction, float distance, vec3 floor_light, float depth, float path, float threshold) {
  vec3 position = direction * distance;
  Spot spot = at.spot;
  float footprint = distance * frame.pixel_angle;
  vec4 ripple = at.ripple;
  vec3 normal = normalize(at.normal - (ripple.xyz - at.normal * dot(ripple.xyz, at.normal)) * 0.045);
  vec3 light = light_on_sea(spot) * at.daylight;

  // Refraction turns the ray down, so no path is much longer than the depth.
  vec3 water = mix(by_night(at.look.colour.rgb * light, spot), floor_light, exp(-at.look.absorption.rgb * (depth + min(path, 1.5 * depth))));
  float surf = 0.5 + 0.5 * sin(depth * 14.0 + frame.time * 1.4 + ripple.w * 2.0);
  float foam = ramp(0.3, 0.0, depth + ripple.w * 0.06) * (0.3 + 0.7 * surf) * ramp(1.5, 0.2, footprint);
  // Away from the sea's level there is little surf.
  foam *= 0.65 - 0.45 * ramp(0.2, 1.0, abs(spot.altitude - frame.sea_altitude) / frame.cell_size);
  water = mix(water, light * 0.85, max(foam, at.foam) * at.look.absorption.a * at.look.absorption.a);

  vec3 mirrored = reflect(direction, normal);
  mirrored = normalize(mirrored + spot.up * max(0.06 - dot(mirrored, spot.up), 0.0));
  float fresnel =
      (0.02 + 0.7 * pow(1.0 - clamp(-dot(direction, normal), 0.0, 1.0), 5.0)) * ramp(0.0, 0.06, depth) * (1.0 - at.foam);
  vec3 sky = sky_along(spot, mirrored, 2 + detail).light + skylight_at(spot) * 0.1;
  float roughness = mix(0.13, 0.36, ramp(0.0, 8.0, footprint));
  bool is_night = frame.moonlight.b > 0.0;
  vec3 towards = is_night ? frame.moon : frame.sun;
  float glint = gloss(normal, -direction, towards, roughness) * (0.02 + 0.3 * fresnel) * ramp(0.0, 0.1, dot(normal, towards));
  return mix(water, sky * at.daylight, fresnel) + (is_night ? frame.moonlight : sunlight_at(spot)) * min(glint, 12.0) * 0.5 *
                                                      at.daylight * (detail == 0 ? 1.0 : sun_visibility(position, spot.up, threshold));
}

vec3 sea_surface(vec3 direction, float distance, vec3 floor_light, float depth, float path, float threshold) {
  Spot spot = Spot(spot_at(direction * distance).up, 0.0);
  Water at = Water(frame.liquids[0], spot, spot.up, waves_at(direction, distance, spot.up, vec3(0.0)), 0.0, 1.0);
  return water_surface(at, direction, distance, floor_light, depth, path, threshold);
}

// A surface that is not the sea's. It runs down its own slope, and breaks into foam where that is steep. `behind` is the
// distance to what it hides.
vec3 liquid_surface(Liquid look, vec3 normal, vec3 direction, float distance, float behind, vec3 floor_light, float threshold) {
  vec3 position = direction * distance;
  Spot spot = spot_at(position);
  normal = dot(normal, spot.up) < -0.9 ? -normal : normal;
  vec3 downhill = normal - spot.up * dot(normal, spot.up);
  float slope = length(downhill);
  float pace = look.absorption.a;
  vec3 flow = downhill / max(slope, 1e-3) * min(12.0 * sqrt(max(slope - 0.02, 0.0)), 4.0) * pace * pace;
  // Two copies of the ripples drift by turns, each fading as it starts again.
  float phase = fract(frame.time);
  vec4 ripple = mix(waves_at(direction, distance, spot.up, flow * phase),
                    waves_at(direction, distance, spot.up, flow * fract(phase + 0.5)), abs(2.0 * phase - 1.0));
  vec3 stretched = position + spot.up * (frame.time * 0.9 * pace * pace - 0.85 * spot.altitude);
  float streaks = 0.7 * world_noise(stretched, 2).w + 0.8 * world_noise(stretched, 4).w + 0.4 * ripple.w;
  float steep = ramp(0.35, 0.8, slope);
  float foam = ramp(0.1, 0.9, slope * 1.4 + ripple.w * 0.25) * mix(0.5, 0.25 + 0.65 * ramp(-0.7, 0.7, streaks), steep);

  float path = min(behind - distance, 1e4);
  float depth = behind < 1e19 ? spot.altitude - spot_at(direction * behind).altitude : 1e4;
  depth = mix(max(depth, 0.0), min(path + 0.8, 2.5), steep);
  Water at = Water(look, spot, dot(normal, direction) > 0.3 ? -normal : normal, ripple, foam, sky_visibility(position, spot.up));
  vec3 seen = water_surface(at, direction, distance, floor_light, depth, path, threshold);

  // What glows has a dark crust, with bright cracks.
  vec3 slow = position - flow * 0.3 * sin(frame.time * 0.7) + vec3(0.03, 0.02, -0.025) * frame.time;
  float crust = world_noise(slow, 5).w + 0.5 * world_noise(slow, 3).w;
  float heat = mix(0.015 + 0.95 * pow(ramp(0.55, 0.0, abs(crust)), 2.0), clamp(0.4 + 0.35 * streaks, 0.02, 1.0), steep);
  heat = mix(0.4, heat, ramp(3.0, 0.5, distance * frame.pixel_angle));
  vec3 shine = pow(look.colour.rgb, vec3(1.9 - heat)) * heat * look.colour.a / frame.exposure;
  return look.colour.a > 0.0 ? mix(seen, shine + min(seen * 0.03, 0.02 / frame.exposure), 1.0 - exp(-look.absorption.g * (0.05 + depth))) : seen;
}

// Anything seen by an eye under the surface.
vec3 under_sea(vec3 direction, float distance, vec3 light) {
  Spot eye = Spot(frame.eye_up, frame.eye_altitude);
  float to_surface = max(eye_crosses(direction, frame.sea_altitude).y, 0.0);
  Liquid look = frame.liquids[frame.eye_liquid];
  vec3 absorption = min(look.absorption.rgb * 0.35, 2.0);
  vec3 gloom = exp(absorption * min(frame.eye_altitude - frame.sea_altitude, 0.0));
  vec3 murk = look.colour.rgb * (vec3(3.0, 3.2, 2.0) * light_on_sea(Spot(eye.up, max(frame.sea_altitude, 0.0))) * gloom *
                                     (frame.eye_liquid == 0 ? 1.0 : 0.3) + 0.3 * look.colour.a / frame.exposure);
  if (to_surface < distance) {
    // The sky shows only through a window overhead; beyond it the surface is a mirror.
    float upward = dot(direction, eye.up) + 0.05 * waves(direction * to_surface, to_surface * frame.pixel_angle).w;
    light = mix(murk * 1.6, light + murk, ramp(0.5, 0.72, upward));
  } else {
    light *= exp(absorption * min(spot_at(direction * distance).altitude - frame.sea_altitude, 0.0));
  }
  return mix(murk, light, exp(-(absorption + 0.012) * (min(to_surface, distance) + 2.0)));
}
