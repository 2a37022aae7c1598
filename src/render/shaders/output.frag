#version 450
// Scales the picture to the window, with its edges smoothed and its glare on top.
#include "frame.glsl"

layout(set = 0, binding = 4) uniform sampler2D composite;
layout(set = 0, binding = 12) uniform sampler2D glare;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 colour;

vec3 picture_at(vec2 place) { return textureLod(composite, place, 0.0).rgb; }

float brightness(vec3 shown) { return dot(shown, vec3(0.3, 0.55, 0.15)); }

// Blurs along an edge, and never across it (Lottes, "FXAA", 2009).
vec3 smoothed(vec2 place, vec3 middle) {
  vec4 corners;
  [[unroll]] for (int i = 0; i < 4; ++i) corners[i] = brightness(picture_at(place + (vec2(i & 1, i >> 1) - 0.5) * frame.pixel_size));
  float least = min(brightness(middle), min(min(corners.x, corners.y), min(corners.z, corners.w)));
  float most = max(brightness(middle), max(max(corners.x, corners.y), max(corners.z, corners.w)));
  vec2 along = vec2(corners.z + corners.w - corners.x - corners.y, corners.x + corners.z - corners.y - corners.w);
  along *= inversesqrt(dot(along, along) + 1e-9);
  vec2 far = clamp(along / (4.0 * min(abs(along.x), abs(along.y)) + 1e-3), -1.0, 1.0) * 2.0;
  vec3 close = 0.5 * (picture_at(place + along * 0.5 * frame.pixel_size) + picture_at(place - along * 0.5 * frame.pixel_size));
  vec3 wide = 0.5 * close + 0.25 * (picture_at(place + far * frame.pixel_size) + picture_at(place - far * frame.pixel_size));
  return mix(middle, brightness(wide) < least || brightness(wide) > most ? close : wide, ramp(0.04, 0.09, most - least));
}

void main() {
  vec2 place = screen * 0.5 + 0.5;
  vec3 shown = picture_at(place);
  if (detail > 0 && !frame.mask) shown = smoothed(place, shown);
  colour = vec4(mix(shown, vec3(1.0), textureLod(glare, place, 0.0).rgb), 1.0);
}
