// Reads the lit scene, in a pass that covers the picture.

#if SAMPLES > 1
layout(set = 0, binding = 2) uniform sampler2DMS scene_colour;
layout(set = 0, binding = 3) uniform sampler2DMS scene_depth;
#else
layout(set = 0, binding = 2) uniform sampler2D scene_colour;
layout(set = 0, binding = 3) uniform sampler2D scene_depth;
#endif

layout(location = 0) in vec2 screen;

const float far_away = 1e20;

// Its part along the view is 1.
vec3 view_ray() { return frame.view_ahead + frame.view_right * screen.x + frame.view_down * screen.y; }

float distance_at(float depth, vec3 ray) { return depth > 0.0 ? frame.near_plane / depth * length(ray) : far_away; }

// The depths of a pixel's nearest and furthest samples.
vec2 depth_range(ivec2 pixel) {
  vec2 range = vec2(0.0, 1.0);
  [[unroll]] for (int i = 0; i < SAMPLES; ++i) {
    float depth = texelFetch(scene_depth, pixel, i).r;
    range = vec2(max(range.x, depth), min(range.y, depth));
  }
  return range;
}
