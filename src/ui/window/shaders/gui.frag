#version 450

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;

layout(set = 0, binding = 0) uniform sampler2D picture;

layout(location = 0) out vec4 colour;

void main() {
  // The font is stored stretched sideways, so the level is chosen by the axis that is shrunk least.
  vec2 texels = fwidth(uv) * vec2(textureSize(picture, 0));
  colour = tint * textureLod(picture, uv, log2(max(min(texels.x, texels.y), 1.0)));
}
