// What every shader knows about the frame. FrameUniforms in frame_uniforms.hpp has the same layout.
// Each shader includes this first, and then what it needs of the others, each after those that it uses.
// Positions are in metres from the eye, along the world's axes.

#extension GL_EXT_control_flow_attributes : require

const float pi = 3.14159265;
const int max_shadow_maps = 6;
const int max_lights = 9;

// ShaderVariant in pipeline.hpp. A software renderer runs both sides of every branch, so whatever can be is decided
// when a pipeline is built.
layout(constant_id = 0) const int detail = 1;  // The Quality.
layout(constant_id = 1) const int sun_maps = 4;
layout(constant_id = 2) const int sight = 0;
layout(constant_id = 3) const int options = 0;
const int open_air = 0, deep_sea = 1, dry_land = 2, clouded_land = 3, shallows = 4, liquid = 5, under_water = 6;
const bool with_light = (options & 1) != 0, with_blocks = (options & 2) != 0, with_stars = (options & 4) != 0,
           with_terraces = (options & 8) != 0, with_filter = (options & 16) != 0;
const int figure_map = sun_maps + 1;

struct Lamp {
  vec4 position;   // And 1 over the square of its range.
  vec4 colour;     // And the share of that which is outside its beam.
  vec4 direction;  // And the cosine of the beam's edge.
};

struct Liquid {
  vec4 colour;      // Linear, where it is deep, and glow.
  vec4 absorption;  // For each metre, and how fast it moves beside water.
};

layout(set = 0, binding = 0, std140) uniform Frame {
  mat4 to_clip;
  mat4 to_shadow[max_shadow_maps];  // Map 0 looks down from the sky, and the rest from the sun or the moon.
  // A texel in metres, a metre in depth, the share of the layer in use, and a texel in texture coordinates.
  vec4 shadow_texel[max_shadow_maps];
  vec3 view_right;  // These three span the picture at a distance of 1.
  float near_plane;
  vec3 view_down;
  float pixel_angle;
  vec3 view_ahead;
  float cell_size;
  vec3 eye_up;
  float eye_altitude;
  ivec3 eye_whole;  // The eye's position in 16ths of a metre,
  float planet_radius;
  vec3 eye_fraction;  // and what is left of it.
  float mountain_height;
  vec3 sun;
  float exposure;
  vec3 rayleigh;  // Optical depths straight up from sea level.
  float mie;
  vec3 dust_colour;
  float haze;  // Scales the air in front of the ground, which would be far too thick on a small planet.
  vec3 moon;
  float fade;
  vec3 moonlight;  // While there is any, the moon casts the shadows.
  float time;
  vec3 eye_east;
  float latitude_sine;
  vec3 eye_north;
  float latitude_cosine;
  ivec2 chart_whole;  // The eye's longitude and latitude, in 16ths of a cell at the equator,
  vec2 chart_fraction;
  vec2 pixel_size;  // Of the scene, as a share of it.
  float texture_size;
  int lamp_count;
  float open_sky;  // 1 under the sky and 0 deep in a cave, at the eye.
  float cloud_cover;
  float star_angle;
  float scale_height;  // Of the air.
  float grounded;      // 1 with the eye low in the air, and 0 above it.
  float sea_altitude;  // Of its surface as it is drawn, or of the liquid that the eye is in.
  bool has_sea;
  bool mask;
  int eye_liquid;
  Liquid liquids[32];  // Water comes first.
  Lamp lamps[max_lights];
  uvec4 materials[256];  // See material.glsl.
} frame;

// Rises smoothly from 0 at `from` to 1 at `to`. Unlike smoothstep, it is defined when `to` is the smaller.
float ramp(float from, float to, float x) { return smoothstep(0.0, 1.0, (x - from) / (to - from)); }

// |p|² - R², measured from the planet's centre, in a form that keeps its precision on a large planet.
float beyond_sea_level(vec3 position) {
  float eye_radius = frame.planet_radius + frame.eye_altitude;
  return frame.eye_altitude * (frame.planet_radius + eye_radius) + 2.0 * eye_radius * dot(frame.eye_up, position) +
         dot(position, position);
}

struct Spot {
  vec3 up;
  float altitude;
};

Spot spot_at(vec3 position) {
  vec3 from_centre = frame.eye_up * (frame.planet_radius + frame.eye_altitude) + position;
  float radius = max(length(from_centre), 1e-3);
  return Spot(from_centre / radius, beyond_sea_level(position) / (radius + frame.planet_radius));
}

// Where a ray from a spot enters and leaves the sphere at an altitude; the first exceeds the second if it misses.
vec2 cross_shell(Spot from, vec3 direction, float altitude, float sea_level) {
  float b = (sea_level + from.altitude) * dot(from.up, direction);
  float c = (from.altitude - altitude) * (2.0 * sea_level + from.altitude + altitude);
  if (b * b <= c) return vec2(1e30, -1e30);
  float root = -b - (b < 0.0 ? -1.0 : 1.0) * sqrt(b * b - c);
  return vec2(min(root, c / root), max(root, c / root));
}

vec2 eye_crosses(vec3 direction, float altitude) {
  return cross_shell(Spot(frame.eye_up, frame.eye_altitude), direction, altitude, frame.planet_radius);
}

const float far_away = 1e20;

// Through a point of the picture, from -1 to 1. Its part along the view is 1.
vec3 view_ray(vec2 screen) { return frame.view_ahead + frame.view_right * screen.x + frame.view_down * screen.y; }

float distance_at(float depth, vec3 ray) { return depth > 0.0 ? frame.near_plane / depth * length(ray) : far_away; }

// Colours are packed as their square roots.
vec3 unpack_colour(uint bits) {
  vec3 root = unpackUnorm4x8(bits).rgb;
  return root * root;
}

// An even spread of thresholds over neighbouring pixels (Roberts' R2 sequence).
float dither(vec2 pixel) { return fract(dot(pixel, vec2(0.7548777, 0.5698403))); }

// For a mesh with some Fade.
bool is_faded(float fade, vec2 pixel) { return fade != 0.0 && (dither(pixel) < frame.fade) != (fade == 1.0); }
