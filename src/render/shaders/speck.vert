#version 450
#include "frame.glsl"

// Speck.
layout(location = 0) in vec4 position_and_size;
layout(location = 1) in vec4 albedo_and_opacity;
layout(location = 2) in vec4 light_and_turn;
layout(location = 3) in uint form;

layout(location = 0) out vec2 out_corner;
layout(location = 1) flat out vec4 out_position_and_size;
layout(location = 2) flat out vec4 out_albedo_and_opacity;
layout(location = 3) flat out vec4 out_light_and_turn;
layout(location = 4) flat out uint out_form;

// Two triangles that face the eye.
void main() {
  int corner = gl_VertexIndex > 2 ? gl_VertexIndex - 2 : gl_VertexIndex;
  out_corner = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
  float turn = light_and_turn.w;
  vec2 offset = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * (out_corner * vec2(1.0, form == 0u ? 0.65 + 0.3 * sin(turn * 1.7) : 1.0));
  vec3 across = normalize(frame.view_right) * offset.x + normalize(frame.view_down) * offset.y;
  gl_Position = frame.to_clip * vec4(position_and_size.xyz + across * position_and_size.w * 0.5, 1.0);
  out_position_and_size = position_and_size;
  out_albedo_and_opacity = albedo_and_opacity;
  out_light_and_turn = light_and_turn;
  out_form = form;
}
