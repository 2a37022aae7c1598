// The sun, the moon, the stars and a layer of cloud.

vec3 moon_along(vec3 direction) {
  const float size = 0.034;
  vec3 disc = (direction - frame.moon) / size;
  float off = length(disc);
  vec3 normal = disc - frame.moon * sqrt(max(1.0 - off * off, 0.0));
  vec3 right = normalize(cross(frame.moon, vec3(0.0, 1.0, 0.0)));
  vec3 face = normal * mat3(right, cross(right, frame.moon), frame.moon);
  float seas = ramp(-0.25, 0.25, noise(face * 2.3 + 4.0).w + 0.45 * noise(face * 7.0).w);
  float lit = ramp(-0.05, 0.45, dot(normal, frame.sun)) * (0.5 + 0.5 * seas) + 0.01;
  return vec3(0.95, 0.97, 1.05) * lit * ramp(1.0, 1.0 - frame.pixel_angle / size, off) * 0.95 +
         vec3(0.02, 0.028, 0.05) * exp(-off * 0.3) * min(frame.mie * 70.0, 1.0);
}

vec3 space_along(vec3 direction, float daylight) {
  float off_sun = length(direction - frame.sun);
  vec3 light = vec3(60.0) * ramp(0.012 + frame.pixel_angle, 0.012, off_sun) +
               vec3(1.0, 0.9, 0.75) * 0.6 * exp(-off_sun * 55.0);
  if (!with_stars) return light;

  vec2 turn = vec2(cos(frame.star_angle), sin(frame.star_angle));
  vec3 sky =
      vec3(direction.x * turn.x - direction.z * turn.y, direction.y, direction.x * turn.y + direction.z * turn.x);
  const float cells = 70.0;
  vec4 star = random_in(ivec3(floor(sky * cells)));
  float off_star = length(sky - normalize(floor(sky * cells) + 0.5 + star.xyz * 0.3)) / max(frame.pixel_angle, 0.001);
  float band = exp(-pow(abs(dot(sky, vec3(0.48, 0.6, 0.64))) * 4.0, 2.0));
  float brightness = pow(abs(star.w), 44.0 - 30.0 * band) * abs(star.x * star.y) * 2.5;
  vec3 stars = mix(vec3(1.0, 0.8, 0.62), vec3(0.7, 0.82, 1.0), star.z * 0.5 + 0.5) * brightness *
                   exp(-off_star * off_star * 2.2) +
               vec3(0.004, 0.004, 0.007) * band * (1.0 + 0.6 * noise(sky * 9.0).w);
  stars *= step(0.036, length(direction - frame.moon));
  return light + (stars * ramp(0.03, 0.002, daylight) + moon_along(direction) * ramp(0.25, 0.02, daylight)) / frame.exposure;
}

float cloud_altitude() { return min(frame.mountain_height * 1.1, 5500.0); }

// Infinite, in effect, if the ray misses the layer or there are no clouds.
float distance_to_cloud(vec3 direction) {
  vec2 layer = eye_crosses(direction, cloud_altitude());
  float distance = layer.x > 0.0 ? layer.x : layer.y;
  return frame.cloud_cover > 0.0 && distance > 0.0 ? distance : 1e30;
}

// The colour and opacity of the cloud that a ray meets so far away.
vec4 cloud_at(vec3 direction, float distance) {
  Spot spot = spot_at(direction * distance);
  float slant = abs(dot(spot.up, direction));
  float puff = cloud_altitude() * 1.1;
  float blur = distance * frame.pixel_angle / max(slant, 0.05);
  vec3 drift = vec3(frame.time * 0.004, 0.0, frame.time * 0.002);

  // Weather systems are a share of the planet wide, and single clouds about as wide as they are high.
  vec4 weather = noise(spot.up * vec3(3.0, 6.0, 3.0) + 7.0);
  vec3 point = (spot.up + weather.yzx * 0.035) * frame.planet_radius;
  const mat3 twist = mat3(2.0, 3.0, 6.0, 3.0, -6.0, 2.0, 6.0, 2.0, -3.0) / 7.0;
  float width = clamp(blur * 110.0, puff, max(frame.planet_radius * 0.1, puff));
  float octave = log2(width / puff);
  float size = puff * exp2(ceil(octave));
  float blend = ceil(octave) - octave;
  const int count = 4 + detail;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < count; ++i) {
    float weight =
        exp2(-0.8 * max(float(i) - blend, 0.0)) * (i == 0 ? 1.0 - blend : 1.0) * ramp(1.0, 3.0, size / blur);
    vec4 layer = noise(twist * point / size + drift * puff / size + log2(size));
    sum += vec4(layer.xyz * twist, layer.w) * weight;
    size *= 0.5;
  }
  float density = sum.w * 0.5 + weather.w * 0.4 + frame.cloud_cover - 0.5;
  float opacity = ramp(0.0, 0.3, density) * 0.92 * ramp(0.0, 0.12, slant) *
                  ramp(0.2 * puff, 0.9 * puff, distance) *
                  ramp(0.0, 0.5, abs(frame.eye_altitude / cloud_altitude() - 1.0));
  // The ground below stays in sight on the way down.
  if (frame.eye_altitude > cloud_altitude())
    opacity *= ramp(
        0.02, 0.12, length(cross(direction, frame.eye_up)) * (1.0 + frame.eye_altitude / frame.planet_radius * 2.0));

  float thickness = ramp(0.15, 0.8, density) * (frame.eye_altitude < cloud_altitude() ? 0.5 : 0.0);
  float lit = clamp(0.8 - 0.13 * dot(sum.xyz, frame.sun) - thickness, 0.25, 1.1) +
              0.8 * pow(max(dot(direction, frame.sun), 0.0), 12.0);
  // Clouds share the sunset of the one who looks at them.
  spot = Spot(normalize(mix(spot.up, frame.eye_up, 0.85 * frame.grounded)), 0.2 * frame.scale_height);
  return vec4((sunlight_at(spot) + frame.moonlight * 0.16) * lit * 0.85 + skylight_at(spot) * 0.8 * (1.0 - 0.8 * ramp(0.0, -0.25, dot(spot.up, frame.sun))), opacity);
}
