// Single scattering in an exponential atmosphere, marched along the view and closed-form towards the sun.
// Light is measured so that white ground under a high sun has a radiance of 1.

// The air mass towards the horizon. Small planets borrow nearly Earth's, or they would have no red sunsets.
const float horizon_air_mass = 22.0;
const float air_top = 7.0;  // In scale heights.

float scale_height() { return frame.mountain_height; }
bool has_air() { return frame.mie > 0.0; }

// The air between a spot and the sun, in vertical columns. After Schüler's approximation of the Chapman function
// (GPU Pro 3, 2012).
float air_towards_sun(Spot spot) {
  float cosine = dot(spot.up, frame.sun);
  float height = max(spot.altitude, 0.0) / scale_height();
  float slant = exp(-height) * horizon_air_mass / ((horizon_air_mass - 1.0) * abs(cosine) + 1.0);
  if (cosine >= 0.0) return slant;
  float dip = (frame.planet_radius + spot.altitude) / scale_height() * cosine * cosine / (1.0 + sqrt(max(1.0 - cosine * cosine, 0.0)));
  return 2.0 * horizon_air_mass * exp(min(dip - height, 8.0)) - slant;
}

vec3 sunlight_at(Spot spot) {
  // The planet's own shadow, for where there is no air to cast it.
  float reach = sqrt(max(spot.altitude + 0.3 * frame.mountain_height, 0.0) * 2.0 / frame.planet_radius);
  float lit = smoothstep(-0.02, 0.02, dot(spot.up, frame.sun) + reach);
  return exp(-(frame.rayleigh * 0.72 + frame.mie * 0.6) * air_towards_sun(spot)) * lit;
}

// The light from the whole sky on level ground.
vec3 skylight_at(Spot spot) {
  float elevation = dot(spot.up, frame.sun);
  if (!has_air()) return vec3(0.012, 0.013, 0.016) + vec3(0.04) * smoothstep(-0.1, 0.5, elevation);
  vec3 day = frame.rayleigh * 0.8 + frame.dust_colour * (0.085 + frame.mie * 0.6);
  vec3 dusk = vec3(0.105, 0.085, 0.115);
  vec3 night = vec3(0.005, 0.008, 0.016);
  return night + mix(dusk, day, smoothstep(0.0, 0.4, elevation)) * smoothstep(-0.3, 0.08, elevation);
}

struct Air {
  vec3 light;    // Scattered towards the viewer.
  vec3 passing;  // The share of what lies behind that gets through.
};

Air air_along(Spot from, vec3 direction, float distance, float thickness, int steps) {
  Air air = Air(vec3(0.0), vec3(1.0));
  vec2 shell = cross_shell(from, direction, air_top * scale_height());
  float start = max(shell.x, 0.0);
  float end = min(shell.y, distance);
  if (!has_air() || start >= end) return air;

  float towards = dot(direction, frame.sun);
  const float forward = 0.78;
  float lobe = 1.0 + forward * forward - 2.0 * forward * towards;
  float mie_phase = (1.0 - forward * forward) / (4.0 * lobe * sqrt(lobe));
  vec3 extinction = frame.rayleigh + frame.mie;
  vec3 direct = (frame.rayleigh * 0.44 * (1.0 + 0.6 * towards * towards) + frame.dust_colour * frame.mie * (mie_phase + 0.3)) / extinction;
  // A softer, whiter sun stands in for light that has been scattered more than once.
  vec3 diffuse = (frame.rayleigh * 0.26 + frame.dust_colour * frame.mie * 0.3) / extinction;

  // Steps are shortest where the ray is lowest.
  float radius = frame.planet_radius + from.altitude;
  float along = radius * dot(from.up, direction);
  float lowest = clamp(-along, start, end);
  float first = -sqrt(lowest - start);
  float stride = (sqrt(end - lowest) - first) / float(steps);
  float excess = from.altitude * (frame.planet_radius + radius);
  for (int i = 0; i < steps; ++i) {
    vec3 s = first + stride * (float(i) + vec3(0.0, 0.5, 1.0));
    vec3 t = s * abs(s);
    float gone = lowest + t.y;
    vec3 point = from.up * radius + direction * gone;
    float size = length(point);
    Spot spot = Spot(point / size, (excess + gone * (2.0 * along + gone)) / (size + frame.planet_radius));
    float column = exp(-max(spot.altitude, 0.0) / scale_height()) * (t.z - t.x) / scale_height() * thickness;
    vec3 passing = exp(-extinction * column);
    float shade = air_towards_sun(spot);
    vec3 light = direct * exp(-extinction * 0.72 * shade) + diffuse * exp(-0.035 * shade);
    air.light += air.passing * (1.0 - passing) * light;
    air.passing *= passing;
  }
  return air;
}
