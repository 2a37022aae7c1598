// Coordinates for textures: east, north and up, in cells. They are worked out as differences from the eye's, which are
// split in integers, so they are as steady on an Earth as on an asteroid. Towards the poles, the distance east is scaled
// in steps, to within a fifth of the truth.

struct Chart {
  mat3 axes;      // East, north and up.
  vec2 offset;    // From the eye, at the equator's scale.
  float height;   // Above sea level.
  float scale;    // Of the distance east,
  int halvings;   // which is so many halves, or three quarters of that.
  float stretch;  // What is left over.
};

Chart chart_at(vec3 position, Spot spot) {
  vec3 local = position * mat3(frame.eye_east, frame.eye_north, frame.eye_up);
  float sine = frame.latitude_sine;
  float cosine = frame.latitude_cosine;
  float outward = frame.planet_radius + frame.eye_altitude + local.z;
  // From the planet's axis: along the eye's meridian, and in all.
  float along = outward * cosine - local.y * sine;
  float from_axis = length(vec2(along, local.x)) + 1e-4;
  float excess = along > 0.0 ? local.x * local.x / (from_axis + along) : from_axis - along;
  vec2 angles = atan(vec2(local.x, local.y - excess * sine), vec2(along + 1e-9, outward + excess * cosine));
  vec3 east = (frame.eye_east * along - (frame.eye_up * cosine - frame.eye_north * sine) * local.x) / from_axis;

  float parallel = from_axis / frame.planet_radius;
  float shrinking = clamp(0.31 - log2(parallel), 0.0, 22.0);
  float scale = exp2(-floor(shrinking)) * (fract(shrinking) > 0.5 ? 0.75 : 1.0);
  return Chart(mat3(east, cross(spot.up, east), spot.up), angles * (frame.planet_radius / frame.cell_size),
               spot.altitude / frame.cell_size, scale, int(shrinking), scale / parallel);
}

// In cells. As the eye moves, it jumps only by whole multiples of 2^`period` cells, and of three quarters of that.
vec2 place_on(Chart chart, int period) {
  ivec2 bits = min(ivec2(chart.halvings, 0) + period + 4, 30);
  vec2 eye = vec2(frame.chart_whole & ((ivec2(1) << bits) - 1)) + frame.chart_fraction;
  return (eye / 16.0 + chart.offset) * vec2(chart.scale, 1.0);
}
