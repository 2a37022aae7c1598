#version 450

layout(location = 0) out vec2 screen;

// One triangle that covers the picture, at the depth that classify.frag gives to the sight that is its instance.
void main() {
  screen = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
  gl_Position = vec4(screen, float(gl_InstanceIndex) * 0.125, 1.0);
}
