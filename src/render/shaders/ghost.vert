#version 450
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 tint;
layout(location = 2) in vec2 opacity;

layout(location = 0) out vec3 out_tint;
layout(location = 1) out vec2 out_opacity;
layout(location = 2) out vec3 out_clip;

void main() {
  gl_Position = frame.to_clip * vec4(position, 1.0);
  out_tint = tint;
  out_opacity = opacity;
  out_clip = gl_Position.xyw;
}
