#version 450

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 colour;

layout(push_constant) uniform Screen { vec2 size; } screen;

layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_colour;

void main() {
  gl_Position = vec4(2.0 * position / screen.size - 1.0, 0.0, 1.0);
  out_uv = uv;
  out_colour = colour;
}
