#version 450
// As liquid.frag.
#include "frame.glsl"

layout(location = 0) in vec4 normal_and_shore;
layout(location = 1) flat in vec2 look_and_fade;

layout(location = 0) out vec4 normal_and_look;

void main() {
  if (normal_and_shore.w > 0.0 || is_faded(look_and_fade.y, gl_FragCoord.xy)) discard;
  normal_and_look = vec4(normal_and_shore.xyz, look_and_fade.x);
}
