// What terrain.vert gives.

layout(location = 0) in vec4 normal_and_shade;
layout(location = 1) in vec3 place_and_shore;
layout(location = 2) flat in vec3 material_sides_fade;
layout(location = 3) in vec3 light;

vec3 fragment_position() { return view_ray(gl_FragCoord.xy * frame.pixel_size * 2.0 - 1.0) / gl_FragCoord.w; }

bool is_faded() { return is_faded(material_sides_fade.z, gl_FragCoord.xy); }

// Of a block's face, in cells.
float distance_to_edge() {
  vec2 at = abs(place_and_shore.xy);
  float sides = material_sides_fade.y;
  return sides == 4.0   ? min((1.0 - at.x) * 0.58, 1.0 - at.y) * 0.5
         : sides == 6.0 ? 0.5 - max(at.y * 0.577, at.x * 0.5 + at.y * 0.289)
                        : 0.5;
}
