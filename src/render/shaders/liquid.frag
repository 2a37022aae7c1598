#version 450
// Only notes the nearest surface. The composite pass shades it, as it does the sea.

layout(location = 0) in vec3 normal;
layout(location = 1) flat in float look;

layout(location = 0) out vec4 normal_and_look;

void main() { normal_and_look = vec4(normal, look); }
