#version 450
// Glass and ice, over the finished picture and in any order. They are drawn twice: `with_filter`, to tint what is behind,
// and then to add what they scatter and reflect.
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"
#include "material.glsl"
#include "display.glsl"
#include "terrain_fragment.glsl"

layout(set = 0, binding = 3) uniform sampler2D scene_depth;

layout(location = 0) out vec4 colour;

void main() {
  // It may lie in the plane of the ground beside it.
  if (is_faded() || gl_FragCoord.z < texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r * 0.9999) discard;
  vec3 position = fragment_position();
  float distance = length(position);
  vec3 direction = position / distance;
  Spot spot = spot_at(position);
  Material material = material_of(uint(material_sides_fade.x));
  vec3 face = normalize(normal_and_shade.xyz + 1e-6);
  float pixel = distance * frame.pixel_angle / frame.cell_size;
  float frost = (1.0 - material.clarity) * ramp(0.4, 0.05, pixel);
  vec4 grain = world_noise(position, 4) + 0.5 * world_noise(position, 2);
  float cracks = ramp(0.05 + pixel, 0.0, abs(grain.w)) * frost * min(material.bumps * 3.0, 1.0);
  float rim = with_blocks ? ramp(0.02 + pixel, 0.008, distance_to_edge()) * ramp(0.15, 0.0, pixel) : 0.0;
  vec3 normal = normalize(face - grain.xyz * material.bumps * 0.15);
  float fresnel = 0.05 + 0.6 * pow(1.0 - abs(dot(normal, direction)), 4.0);
  float opacity = min(1.0 - material.clarity + 0.6 * cracks + 0.25 * rim + 0.1 * frost * grain.w, 1.0);
  // The sea is already drawn, and hides what is deep in it.
  bool is_sunk = frame.has_sea && place_and_shore.z < 0.0 && frame.eye_altitude > frame.sea_altitude;
  float shown = is_sunk ? exp(min(spot.altitude - frame.sea_altitude, 0.0) * 0.7) : 1.0;
  if (with_filter) {
    vec3 hue = sqrt(material.albedo / max(material.albedo.r, max(material.albedo.g, material.albedo.b + 1e-3)));
    colour = vec4(mix(vec3(1.0), hue * (1.0 - opacity) * (1.0 - fresnel), shown), 1.0 - opacity * shown);
    return;
  }
  Surface surface = Surface(position, normal, face, mix(material.albedo, vec3(0.8), cracks), max(material.roughness, 0.12), 0.0,
                            0.3, 1.0, light);
  vec3 mirrored = reflect(direction, normal);
  float skyward = dot(mirrored, spot.up);
  vec3 sky = skylight_at(spot) * mix(vec3(0.25, 0.25, 0.12), mix(vec3(1.5, 1.35, 1.1), vec3(0.6, 0.75, 0.9), ramp(0.0, 0.5, skyward)), ramp(-0.1, 0.05, skyward));
  vec3 glint = sunlight_at(spot) * min(gloss(normal, -direction, frame.sun, surface.roughness), 40.0) *
               sun_visibility(position, face, 0.5) * max(dot(normal, frame.sun), 0.0);
  Air air = air_to_ground(direction, distance, 2);
  vec3 body = light_surface(surface, spot, 0.5) + material.albedo * material.glow * glow_radiance();
  colour = (to_display(body * air.passing + air.light * 0.7) * (opacity * (1.0 - fresnel) + 0.4 * material.glow) +
            to_display(sky * sky_visibility(position, face) * air.passing + air.light * 0.7) * fresnel + to_display(glint * 0.04)) * shown;
}
