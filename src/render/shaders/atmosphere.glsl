// Single scattering in an exponential atmosphere, marched along the view and closed-form towards the sun.
// Light is measured so that white ground under a high sun has a radiance of 1.

// The air mass towards the horizon. Small planets borrow nearly Earth's, or they would have no red sunsets.
const float horizon_air_mass = 34.0;
const float air_top = 7.0;  // In scale heights.

bool has_air() { return frame.mie > 0.0; }

// The air between a spot and the sun, in vertical columns. After Schüler's approximation of the Chapman function
// (GPU Pro 3, 2012).
float air_towards_sun(Spot spot, float sea_level) {
  float cosine = dot(spot.up, frame.sun);
  float height = max(spot.altitude, 0.0) / frame.scale_height;
  float slant = exp(-height) * horizon_air_mass / ((horizon_air_mass - 1.0) * abs(cosine) + 1.0);
  if (cosine >= 0.0) return slant;
  float dip = (sea_level + spot.altitude) / frame.scale_height * cosine * cosine /
              (1.0 + sqrt(max(1.0 - cosine * cosine, 0.0)));
  return 2.0 * horizon_air_mass * exp(min(dip - height, 8.0)) - slant;
}

vec3 sunlight_at(Spot spot) {
  // The planet's own shadow, for where there is no air to cast it.
  float reach = sqrt(max(spot.altitude + 0.3 * frame.mountain_height, 0.0) * 2.0 / frame.planet_radius);
  float lit = ramp(-0.02, 0.02, dot(spot.up, frame.sun) + reach);
  return exp(-(frame.rayleigh * 0.7 + frame.mie * 0.6) * air_towards_sun(spot, frame.planet_radius)) * lit;
}

// The light from the whole sky on level ground.
vec3 skylight_at(Spot spot) {
  float elevation = dot(spot.up, frame.sun);
  if (!has_air()) return vec3(0.012, 0.013, 0.016) + vec3(0.04) * ramp(-0.1, 0.5, elevation);
  vec3 day = frame.rayleigh * 0.85 + frame.dust_colour * (0.13 + frame.mie * 0.6);
  vec3 dusk = vec3(0.13, 0.11, 0.15);
  vec3 night = vec3(0.014, 0.021, 0.044);
  return night + mix(dusk, day, ramp(0.0, 0.4, elevation)) * ramp(-0.3, 0.08, elevation);
}

struct Air {
  vec3 light;    // Scattered towards the viewer.
  vec3 passing;  // The share of what lies behind that gets through.
};

// `towards` is the cosine of the angle to the sun.
Air air_along(Spot from, vec3 direction, float towards, float distance, float thickness, int steps, float sea_level) {
  Air air = Air(vec3(0.0), vec3(1.0));
  vec2 shell = cross_shell(from, direction, air_top * frame.scale_height, sea_level);
  float start = max(shell.x, 0.0);
  float end = min(shell.y, distance);
  if (!has_air() || start >= end) return air;

  const float forward = 0.78;
  float lobe = 1.0 + forward * forward - 2.0 * forward * towards;
  float mie_phase = (1.0 - forward * forward) / (4.0 * lobe * sqrt(lobe));
  vec3 extinction = frame.rayleigh + frame.mie;
  vec3 direct =
      (frame.rayleigh * 0.44 * (1.0 + 0.6 * towards * towards) + frame.dust_colour * frame.mie * (mie_phase + 0.3)) /
      extinction;
  // A softer, whiter sun stands in for light that has been scattered more than once.
  vec3 diffuse = (frame.rayleigh * 0.3 + frame.dust_colour * frame.mie * 0.3) / extinction;

  // Steps are shortest where the ray is lowest.
  float radius = sea_level + from.altitude;
  float along = radius * dot(from.up, direction);
  float lowest = clamp(-along, start, end);
  float first = -sqrt(lowest - start);
  float stride = (sqrt(end - lowest) - first) / float(steps);
  float excess = from.altitude * (sea_level + radius);
  for (int i = 0; i < steps; ++i) {
    vec3 s = first + stride * (float(i) + vec3(0.0, 0.5, 1.0));
    vec3 t = s * abs(s);
    float gone = lowest + t.y;
    vec3 point = from.up * radius + direction * gone;
    float size = length(point);
    Spot spot = Spot(point / size, (excess + gone * (2.0 * along + gone)) / (size + sea_level));
    float column = exp(-max(spot.altitude, 0.0) / frame.scale_height) * (t.z - t.x) / frame.scale_height * thickness;
    vec3 passing = exp(-extinction * column);
    float shade = air_towards_sun(spot, sea_level);
    vec3 light = direct * exp(-(extinction * 0.85 + vec3(0.0, 0.012, 0.0)) * shade) +
                 diffuse * exp(-vec3(0.035, 0.06, 0.06) * shade);
    air.light += air.passing * (1.0 - passing) * light;
    air.passing *= passing;
  }
  return air;
}

Air air_to_ground(vec3 direction, float distance, int steps) {
  return air_along(Spot(frame.eye_up, frame.eye_altitude), direction, dot(direction, frame.sun), distance,
                   frame.haze * frame.open_sky, steps, frame.planet_radius);
}

// The sine of the horizon's elevation.
float horizon_from(float altitude, float sea_level) {
  return -sqrt(altitude * (2.0 * sea_level + altitude)) / (sea_level + altitude);
}

// A small planet's air is as deep as it is wide, so its sky would be the same blue down to the horizon. Near the ground
// it is given the sky of a large one, stretched down to its own horizon.
Air sky_along(Spot from, vec3 direction, int steps) {
  float towards = dot(direction, frame.sun);
  float radius = frame.planet_radius * pow(max(500.0 * frame.scale_height / frame.planet_radius, 1.0), frame.grounded);
  if (frame.grounded > 0.0) {
    float height = max(from.altitude, 0.0);
    float real = horizon_from(height, frame.planet_radius);
    from.altitude = height * (1.0 - 0.5 * frame.grounded);
    float rise = dot(direction, from.up);
    float stretched = mix(horizon_from(from.altitude, radius), 1.0, clamp((rise - real) / (1.0 - real), 0.0, 1.0));
    direction = normalize(direction - from.up * rise + 1e-6) * sqrt(max(1.0 - stretched * stretched, 0.0)) +
                from.up * stretched;
  }
  return air_along(from, direction, towards, 1e30, 1.0, steps, radius);
}
