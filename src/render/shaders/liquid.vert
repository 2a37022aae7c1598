#version 450
#include "frame.glsl"

// LiquidVertex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal_and_look;

layout(location = 0) out vec3 out_normal;
layout(location = 1) flat out float out_look;

void main() {
  gl_Position = frame.to_clip * vec4(position, 1.0);
  out_normal = normal_and_look.xyz;
  out_look = normal_and_look.w;
}
