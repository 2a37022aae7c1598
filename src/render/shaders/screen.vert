#version 450
#include "frame.glsl"

layout(location = 0) out vec2 screen;

// One triangle that covers the picture, at the depth that classify.frag gives to this pipeline's sight.
void main() {
  screen = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
  gl_Position = vec4(screen, float(sight) * 0.25, 1.0);
}
