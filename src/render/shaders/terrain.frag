#version 450
#include "frame.glsl"
#include "surfaces.glsl"
#include "terrain_fragment.glsl"

layout(location = 0) out uvec4 surface;

// Leans the normal towards the nearest edge, so that the edge catches the light.
vec3 bevelled(vec3 normal, float to_edge, float pixel) {
  vec3 position = fragment_position();
  vec3 across = cross(dFdy(position), normal);
  vec3 down = cross(normal, dFdx(position));
  vec3 inward = (across * dFdx(to_edge) + down * dFdy(to_edge)) * sign(dot(dFdx(position), across));
  float lean = ramp(0.055 + pixel, 0.01, to_edge) * ramp(0.09, 0.015, pixel);
  return normal - inward * inversesqrt(dot(inward, inward) + 1e-30) * lean * 0.8;
}

void main() {
#ifdef FADING
  if (is_faded()) discard;
#endif
  vec3 normal = normal_and_shade.xyz;
  float first = material_sides_fade.x;
  uint levels = with_light ? packUnorm4x8(vec4(light, 0.0)) : 0u;
  uint shore = pack_shore(place_and_shore.z);
  if (with_blocks) {
    float to_edge = distance_to_edge();
    float pixel = frame.pixel_angle / (gl_FragCoord.w * frame.cell_size);
    float groove = 1.0 - 0.4 * ramp(0.016 + pixel, 0.004, to_edge) * ramp(0.2, 0.0, pixel);
    float height = material_sides_fade.y == 4.0 ? clamp(place_and_shore.y * 0.5 + 0.5, 0.0, 1.0) : 1.0;
    surface = uvec4(pack_form(detail > 0 ? bevelled(normal, to_edge, pixel) : normal,
                              material_sides_fade.y != 0.0 ? block : smooth_ground, normal_and_shade.w * groove),
                    uint(first) * 0x101u | shore, levels | uint(height * 255.0) << 24, pack_normal(normal));
    return;
  }
  // With two materials to a triangle, the mean and the mean square of their numbers give the second and its share.
  float offset = place_and_shore.x - first;
  float spread = place_and_shore.y - first * (place_and_shore.x + offset);
  float apart = abs(offset) > 0.06 ? floor(spread / offset + 0.5) : 0.0;
  float share = apart != 0.0 ? clamp(offset / apart, 0.0, 1.0) : 0.0;
  surface = uvec4(pack_form(normal, smooth_ground, normal_and_shade.w),
                  uint(first) | (uint(first + apart) & 255u) << 8 | uint(share * 255.0) << 16 | shore, levels, 0u);
}
