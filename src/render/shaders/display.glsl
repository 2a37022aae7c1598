// From light to what the screen shows.

// A filmic curve with a short toe and a long shoulder, on which bright colours fade to white; then the sRGB encoding.
// Alpha is how much brighter the light is than that can show, which the passes of glare spread.
vec4 to_display(vec3 light) {
  vec3 x = max(light, 0.0) * frame.exposure;
  float glare = clamp((max(x.r, max(x.g, x.b)) - 1.1) * 0.4, 0.0, 1.0);
  x += max(dot(x, vec3(0.3)) - 1.0, 0.0) * 0.25;
  vec3 mapped = (1.0 - exp(-1.9 * x)) * (x + 0.022) / (x + 0.062) * 1.02;
  return vec4(mix(mapped * 12.92, 1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, mapped)), glare);
}
