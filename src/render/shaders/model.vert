#version 450
#include "frame.glsl"

// ModelData::Vertex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 albedo;
layout(location = 4) in float glow;
layout(location = 5) in uvec4 joints;
layout(location = 6) in vec4 weights;
layout(location = 7) in uvec3 morph;
// FigureInstance.
layout(location = 8) in mat3x4 to_eye;
layout(location = 11) in vec3 tint;
layout(location = 12) in uvec2 first_joint_and_weight;
layout(location = 13) in vec4 light_and_depth;

layout(set = 0, binding = 7, std430) readonly buffer Palettes { vec4 palettes[]; };
layout(set = 1, binding = 4, std430) readonly buffer Morphs { vec4 morphs[]; };

layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec3 out_uv_and_glow;
layout(location = 3) out vec4 out_albedo;
layout(location = 4) flat out vec4 out_light_and_depth;

void main() {
  vec4 point = vec4(position, 1.0);
  vec3 facing = normal;
  for (uint i = 0; i < morph.y; ++i) {
    float weight = palettes[first_joint_and_weight.y + (morph.z + i) / 4][(morph.z + i) % 4];
    point += morphs[2 * (morph.x + i)] * weight;
    facing += morphs[2 * (morph.x + i) + 1].xyz * weight;
  }
  // Its columns are the rows of the transform.
  mat3x4 skin = mat3x4(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    uint at = first_joint_and_weight.x + 3 * joints[i];
    skin += mat3x4(palettes[at], palettes[at + 1], palettes[at + 2]) * weights[i];
  }
  out_position = vec4(point * skin, 1.0) * to_eye;
#ifdef SHADOW
  gl_Position = frame.to_shadow[figure_map] * vec4(out_position, 1.0);
#else
  gl_Position = frame.to_clip * vec4(out_position, 1.0);
#endif

  // Cofactors carry a normal through any stretch, and the sign through a mirror.
  mat3 rows = mat3(skin);
  mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
  facing = facing * cofactors * sign(dot(rows[0], cofactors[0])) * mat3(to_eye);
  out_normal = dot(normal, normal) > 0.0 ? facing * inversesqrt(max(dot(facing, facing), 1e-36)) : vec3(0.0);
  out_uv_and_glow = vec3(uv, glow);
  out_albedo = albedo * vec4(tint, 1.0);
  out_light_and_depth = light_and_depth;
}
