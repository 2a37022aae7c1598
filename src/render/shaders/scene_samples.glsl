// What the earlier passes have left, for one that covers the picture.

layout(set = 0, binding = 3) uniform sampler2D scene_depth;
layout(set = 0, binding = 5) uniform sampler2D liquid_surfaces;
layout(set = 0, binding = 6) uniform sampler2D liquid_depth;
layout(set = 0, binding = 8) uniform usampler2D scene_surfaces;

layout(location = 0) in vec2 screen;

float pixel_depth() { return texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r; }
uvec4 pixel_surface() { return texelFetch(scene_surfaces, ivec2(gl_FragCoord.xy), 0); }
