#version 450
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 albedo_and_glow;

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_albedo_and_glow;

void main() {
  gl_Position = frame.to_clip * vec4(position, 1.0);
  out_position = position;
  out_normal = normal;
  out_albedo_and_glow = albedo_and_glow;
}
