#version 450
#include "frame.glsl"
#include "material.glsl"
#include "terrain_vertex.glsl"

layout(push_constant) uniform Pass { int map; } pass;

void main() {
  gl_Position = frame.to_shadow[pass.map] * vec4(vertex_position(), 1.0);
  // Leaves shade the sun, but if they hid the sky too, a wood would be as dark as a cave.
  if (pass.map == 0 && has(material_of(vertex_material()), is_plant)) gl_Position.z = 1.0;
}
