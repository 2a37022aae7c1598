#version 450
// Bright things bloom. STEP 0 gathers their glare in a small picture, and 1 and 2 blur that across and down.

layout(set = 0, binding = STEP == 0 ? 4 : 11 + STEP) uniform sampler2D source;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 colour;

void main() {
  vec2 place = screen * 0.5 + 0.5;
  vec2 pixel = vec2(dFdx(place.x), dFdy(place.y));
  colour = vec4(0.0);
#if STEP == 0
  for (int i = 0; i < 4; ++i) {
    vec4 texel = textureLod(source, place + (vec2(i & 1, i >> 1) - 0.5) * 0.5 * pixel, 0.0);
    colour += texel * sqrt(texel.a) * 0.25;
  }
#else
  // A narrow bell on a wide one.
  for (int i = -4; i <= 4; ++i) {
    float off = 2.0 * float(i) - 0.5 * sign(float(i));
    float weight = 0.15 * exp(-off * off / 4.5) + 0.118 * exp(-off * off / 50.0);
    colour += textureLod(source, place + pixel * (STEP == 1 ? vec2(off, 0.0) : vec2(0.0, off)), 0.0) * weight;
  }
#endif
}
