// Far hex terrain is a smooth surface. To keep it the same land, each pixel follows its ray through the prisms that
// would stand on the plane that touches it there. They double in size as they become too small to see.

struct Prism {
  vec3 normal;  // Of the face that is seen, along the chart's axes.
  vec3 place;   // On the chart.
  float height;  // Up its wall, from 0 to 1.
  float shade;
};

// Rows are so far apart that a whole number of them fit the chart's period.
const float prism_row = 64.0 / 74.0;

vec2 nearest_prism(vec2 place) {
  const vec2 period = vec2(1.0, 2.0 * prism_row);
  vec2 even = floor(place / period + 0.5) * period;
  vec2 odd = (floor(place / period) + 0.5) * period;
  return dot(place - even, place - even) < dot(place - odd, place - odd) ? even : odd;
}

// Where the ray would meet level steps with straight edges. It may be far off, on gentle ground seen from low down.
float distance_to_steps(float height, vec3 ray, vec3 normal) {
  float tread = floor(height + 0.5) - height;
  float rising = -dot(ray.xy, normal.xy) / max(normal.z, 1e-3);
  float to_tread = tread / min(ray.z, -1e-3);
  float to_riser = (tread - 0.5 * sign(tread)) / max(rising, 1e-4);
  return normal.z < 0.0 ? 0.0 : tread > 0.0 ? max(to_tread, to_riser) : min(to_tread, to_riser);
}

Prism find_prism(vec3 place, vec3 ray, vec3 normal, float size) {
  const mat3x2 sides = mat3x2(1.0, 0.0, 0.5, prism_row, -0.5, prism_row);
  place /= size;
  float skipped = clamp(distance_to_steps(place.z, ray, normal), -60.0, 60.0);
  vec3 start = place + ray * (skipped - (detail == 0 ? 0.9 : 1.3));
  vec3 centre = vec3(nearest_prism(start.xy), floor(start.z) + 0.5);
  vec4 pace = vec4(ray.xy * sides, ray.z) + 1e-6;
  vec3 face = vec3(0.0, 0.0, 1.0);
  vec3 hit = place + ray * skipped;
  for (int i = 0; i < (detail == 0 ? 3 : 6); ++i) {
    vec4 exits = (0.5 * sign(pace) - vec4((start.xy - centre.xy) * sides, start.z - centre.z)) / pace;
    float exit = min(min(exits.x, exits.y), min(exits.z, exits.w));
    vec3 step = exit == exits.w   ? vec3(0.0, 0.0, sign(pace.w))
                : exit == exits.x ? vec3(sides[0] * sign(pace.x), 0.0)
                : exit == exits.y ? vec3(sides[1] * sign(pace.y), 0.0)
                                  : vec3(sides[2] * sign(pace.z), 0.0);
    centre += step;
    if (dot(centre - place, normal) < 0.0 && dot(step, normal) < 0.0) {
      face = -step;
      hit = start + ray * exit;
      break;
    }
  }
  centre.xy = nearest_prism(hit.xy - face.xy * 0.05);
  ivec3 name = ivec3(mod(floor(vec3(centre.x * 2.0, centre.y / prism_row, hit.z - face.z * 0.5) + 0.25), vec3(32.0, 74.0, 64.0)));
  vec3 inside = abs((hit.xy - centre.xy) * sides);
  float rim = face.z != 0.0 ? ramp(0.3, 0.5, max(inside.x, max(inside.y, inside.z))) : 0.0;
  float height = face.z != 0.0 ? 1.0 : fract(hit.z);
  return Prism(face, hit * size, height, (0.9 + 0.13 * random_in(name).x) * (1.0 - 0.3 * rim) * mix(0.62, 1.0, height * height));
}
