#version 450

layout(location = 0) in vec4 albedo_and_occlusion;
layout(location = 1) flat in uvec4 bits;

layout(location = 0) out uvec4 surface;

void main() {
  uint look = packUnorm4x8(albedo_and_occlusion);
  surface = bits | uvec4(look & 0xff000000u, look & 0xffffffu, 0u, 0u);
}
