#version 450
#include "frame.glsl"
#include "noise.glsl"
#include "atmosphere.glsl"
#include "lighting.glsl"

layout(location = 0) centroid in vec4 position_and_shore;
layout(location = 1) centroid in vec4 normal_and_shade;
layout(location = 2) centroid in vec4 albedo_and_roughness;
layout(location = 3) centroid in vec4 cliff_and_bumps;
layout(location = 4) centroid in vec4 on_face_and_traits;
layout(location = 5) flat in vec3 face_fade_turf;

// Alpha carries the shore to the composite pass, which draws the sea.
layout(location = 0) out vec4 colour;

const int dirt = 3;

// A few octaves of noise, from several pixels wide upward, which slide to coarser ones with distance.
vec4 surface_noise(vec3 position, float footprint) {
  float scale = clamp(log2(footprint * 16.0 * 7.0) * 0.5, 0.0, 11.0);
  int octave = 2 * int(scale);
  float blend = fract(scale);
  vec4 sum = world_noise(position, octave) * (1.0 - blend) + world_noise(position, octave + 2);
  if (detail == 0) return sum + world_noise(position, octave + 4) * blend;
  return (sum + world_noise(position, octave + 4) + world_noise(position, octave + 6) * blend) * 0.85;
}

void shape_block(inout Surface surface, float footprint, float grain) {
  float sides = face_fade_turf.x;
  vec2 at = on_face_and_traits.xy;
  float to_edge = sides == 4.0   ? min((1.0 - abs(at.x)) * 0.58, 1.0 - abs(at.y)) * 0.5
                  : sides == 6.0 ? 0.5 - max(abs(at.y) * 0.577, abs(at.x) * 0.5 + abs(at.y) * 0.289)
                                 : 0.5;
  float pixel = footprint / frame.cell_size;
  surface.albedo *= 1.0 - 0.3 * (1.0 - ramp(0.008, 0.028 + pixel, to_edge)) * ramp(0.14, 0.02, pixel);
  if (sides == 4.0) {
    float soil = face_fade_turf.z * ramp(0.05, -0.05, at.y + 0.15 * grain - 0.1);
    surface.albedo = mix(surface.albedo, frame.materials[dirt].albedo.rgb, soil);
  }
}

// Far hex terrain is a smooth surface. Painting the steps of its layers on it keeps it the same land.
void paint_steps(inout Surface surface, Spot spot, float footprint) {
  float layer = spot.altitude / frame.cell_size;
  float level = dot(surface.base_normal, spot.up);
  vec3 outward = surface.base_normal - spot.up * level;
  float steepness = length(outward);
  vec3 wall = outward / max(steepness, 1e-3);
  // The share of the view that walls take, as against floors.
  vec3 to_eye = -normalize(surface.position);
  float walls = steepness * max(dot(wall, to_eye), 0.0);
  float share = walls / (walls + abs(level * dot(spot.up, to_eye)) + 1e-3);
  float blur = footprint / frame.cell_size / max(abs(dot(surface.base_normal, to_eye)), 0.15) * steepness * 1.3 + 1e-3;
  float riser = mix(ramp(blur, -blur, abs(fract(layer) - 0.5) - share * 0.5) * min(share * 12.0, 1.0), share,
                    ramp(0.2, 0.6, blur));
  float near = ramp(6.0, 1.0, footprint / frame.cell_size);
  surface.normal = normalize(mix(surface.normal, mix(spot.up * sign(level), wall, riser), 0.55 * near));
  surface.albedo = mix(surface.albedo, frame.materials[dirt].albedo.rgb, riser * face_fade_turf.z * 0.3 * near);
  surface.albedo *= 0.87 - 0.12 * riser * near;
}

vec3 highlight(vec3 light, vec3 position, float footprint) {
  vec3 offset = position - frame.brush_centre;
  vec3 local = abs(offset * mat3(frame.brush_east, cross(frame.brush_up, frame.brush_east), frame.brush_up));
  float reach = frame.brush_shape == 0
                    ? length(local)
                    : max(frame.brush_shape == 1 ? max(local.x, local.y) : length(local.xy), local.z);
  float beyond = reach - frame.brush_radius;
  float rim = ramp(0.03 + 2.5 * footprint, footprint, abs(beyond));
  return mix(light, vec3(1.0, 0.9, 0.55) / frame.exposure, max(0.75 * rim, beyond < 0.0 ? 0.035 : 0.0));
}

void main() {
  float threshold = dither(gl_FragCoord.xy);
#ifdef FADING
  if ((threshold < frame.fade) != (face_fade_turf.y == 1.0)) discard;
#endif
  vec3 position = position_and_shore.xyz;
  Spot spot = spot_at(position);
  float footprint = length(position) * frame.pixel_angle;
  bool block = face_fade_turf.x != 0.0;
  vec3 normal = normalize(normal_and_shade.xyz + 1e-6);
  vec4 grain = surface_noise(position, footprint);
  float plant = on_face_and_traits.w;

  float steep = block ? 0.0 : ramp(0.74, 0.6, dot(normal, spot.up) + 0.05 * grain.w);
  float bumps = mix(cliff_and_bumps.w, max(cliff_and_bumps.w, 0.9), steep * face_fade_turf.z) * (block ? 0.35 : 1.0);
  Surface surface = Surface(position, normalize(normal - (grain.xyz - normal * dot(grain.xyz, normal)) * 0.17 * bumps),
                            normal, mix(albedo_and_roughness.rgb, cliff_and_bumps.rgb, steep), albedo_and_roughness.w,
                            on_face_and_traits.z, 0.1 * plant, normal_and_shade.w);
  surface.albedo *= 1.0 + grain.w * (0.06 + 0.16 * bumps) * vec3(1.15, 1.0, 0.8);
  if (detail > 0) {
    // Drifts of colour, tens of metres wide, keep a meadow from being one flat green.
    float drift = (world_noise(position, 9).w + 0.6 * world_noise(position, 6).w) * ramp(8.0, 1.0, footprint);
    surface.albedo *=
        1.0 + drift * (surface.albedo.g - surface.albedo.b) / (surface.albedo.g + 1e-3) * vec3(0.26, 0.1, 0.0);
  }
  if (block) {
    shape_block(surface, footprint, grain.w);
  } else if (frame.has_terraces) {
    paint_steps(surface, spot, footprint);
  }
  if (frame.has_sea && position_and_shore.w < 0.0) {
    float wet = ramp(0.3, 0.0, spot.altitude);
    surface.albedo *= 1.0 - 0.25 * wet;
  }

  vec3 light = light_surface(surface, spot, threshold);
  if (frame.brush_radius > 0.0) light = highlight(light, position, footprint);
  colour = vec4(light, position_and_shore.w);
}
