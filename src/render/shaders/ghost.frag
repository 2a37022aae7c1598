#version 450
// The scene may have fewer pixels than the picture, so its depth is read here, and not tested against.

layout(set = 0, binding = 3) uniform sampler2D scene_depth;

layout(location = 0) in vec3 tint;
layout(location = 1) in vec2 opacity;
layout(location = 2) in vec3 clip;

layout(location = 0) out vec4 colour;

void main() {
  ivec2 size = textureSize(scene_depth, 0);
  ivec2 pixel = min(ivec2((clip.xy / clip.z * 0.5 + 0.5) * vec2(size)), size - 1);
  // What lies on the ground counts as in front of it.
  bool is_hidden = gl_FragCoord.z < 0.98 * texelFetch(scene_depth, pixel, 0).r;
  colour = vec4(tint, is_hidden ? opacity.y : opacity.x);
}
