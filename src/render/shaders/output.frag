#version 450

layout(set = 0, binding = 4) uniform sampler2D composite;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 colour;

void main() { colour = textureLod(composite, screen * 0.5 + 0.5, 0.0); }
