#include "render/textures/patterns.hpp"
#include <algorithm>
#include <array>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "base/geometry.hpp"

namespace terrella {
namespace {

using glm::vec2;
using glm::vec3;

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

// Warmer where it is brighter, by a share.
vec3 shaded(float brightness, float warmth = 0) {
  return std::max(brightness, 0.05F) * (1.0F + warmth * vec3(1, 0.15F, -1));
}

vec2 swapped(vec2 place) { return {place.y, place.x}; }

// Leaves or blades that lie over each other. Their sizes are shares of the tile.
struct Strewing {
  int count;
  float length;
  float width;
  float variety;  // Of colour.
};

void strew(const Strewing& how, Tile<Texel>& texels) {
  const auto size = float(texels.size());
  for (int i = 0; i < how.count; ++i) {
    const auto random = [&](int part) { return random_for(i, part, how.count); };
    const vec2 middle = vec2(random(0), random(1)) * size;
    const vec2 along(std::cos(random(2) * full_turn), std::sin(random(2) * full_turn));
    const float length = how.length * size * (0.5F + 0.15F * random(3));
    const float width = std::max(how.width * size * 0.5F, 0.6F);
    const float level = 0.55F + 0.3F * random(4);
    const vec3 colour = shaded(0.25F + 1.2F * level + how.variety * random(5), how.variety * 0.7F * random(6));
    const glm::ivec2 reach(glm::abs(along) * length + width + 1.0F);
    const glm::ivec2 centre(middle);
    for_each_point({centre - reach, 0}, {centre + reach, 0}, [&](const Int3& at) {
      const vec2 offset = vec2(at) - middle;
      const float ahead = glm::dot(offset, along) / length;
      const float aside = std::abs(offset.x * along.y - offset.y * along.x) / width;
      const float height = level + 0.12F * ahead + 0.06F * aside;
      if (Texel& texel = texels.at(at.x, at.y); aside < 1 - ahead * ahead && height > texel.height)
        texel = {colour * (0.92F + 0.14F * ahead + 0.12F * aside), height, 0.9F};
    });
  }
}

// A material keeps its colour from afar.
void keep_mean_colour(Tile<Texel>& texels) {
  glm::dvec3 sum(0);
  texels.for_each([&sum](vec2, const Texel& texel) { sum += texel.colour; });
  const vec3 factor = double(texels.size()) * texels.size() / sum;
  texels.for_each([&factor](vec2, Texel& texel) { texel.colour *= factor; });
}

}  // namespace

PatternPainter::PatternPainter(int size)
    : size_(size),
      broad_(noise_tile(size, {4, 4}, 3, 1)),
      medium_(noise_tile(size, {12, 12}, 4, 2)),
      fine_(noise_tile(size, {64, 64}, 3, 3, 0.8F)),
      streaks_(noise_tile(size, {3, 48}, 3, 4, 0.7F)),
      large_(pane_tile(size, {5, 5}, 1)),
      bedded_(pane_tile(size, {3, 10}, 2)),
      small_(pane_tile(size, {30, 30}, 3)) {}

Texel PatternPainter::slab(vec2 place) const {
  const Pane& pane = large_(warped(place, 0.016F));
  const Pane& chip = large_(warped(place, 0.008F) * 3.0F);
  const float crack = ramp(0.07F, 0.0F, pane.gap) * ramp(-0.5F, 0.3F, broad_(place + 0.5F));
  const float lichen = ramp(0.55F, 0.8F, medium_(place + 0.2F) + 0.4F * fine_(place));
  return {shaded(1 + 0.1F * pane.name + 0.07F * chip.name + 0.14F * medium_(place) + 0.11F * fine_(place) -
                     0.5F * crack + 0.25F * lichen,
                 0.06F * broad_(place) + 0.1F * lichen),
          0.55F + 0.3F * pane.tilt + 0.1F * chip.tilt + 0.06F * medium_(place) + 0.015F * fine_(place) - 0.22F * crack,
          1 + 0.15F * fine_(place)};
}

Texel PatternPainter::stratum(vec2 place) const {
  const vec2 bent = warped(place, 0.006F) + vec2(0, 0.02F * broad_(place));
  const Pane& bed = bedded_(bent);
  const float crack = ramp(0.09F, 0.0F, bed.gap) * ramp(-0.9F, 0.2F, medium_(place + 0.5F));
  const float band = medium_({0.3F, bent.y});
  const float layers = streaks_(bent);
  return {shaded(1 + 0.1F * bed.name + 0.2F * band + 0.13F * layers + 0.09F * fine_(place) - 0.5F * crack,
                 0.07F * band + 0.04F * bed.name),
          0.55F + 0.15F * bed.name + 0.2F * bed.tilt + 0.05F * layers + 0.04F * medium_(place) + 0.012F * fine_(place) -
              0.22F * crack,
          1 + 0.15F * layers};
}

Texel PatternPainter::ore(vec2 place, vec3 rock, vec3 vein, float roughness) const {
  Texel texel = slab(place);
  texel.colour *= rock;
  const Pane& lump = small_(warped(place, 0.006F));
  if (lump.gap > 0.1F && lump.name * 0.5F + medium_(place - lump.offset / 30.0F) > 0.15F)
    texel = {vein * (1 + 0.7F * lump.tilt), texel.height + 0.08F + 0.12F * lump.tilt, roughness};
  return texel;
}

// Four to a cell, and two cells long.
Texel PatternPainter::plank(vec2 place) const {
  const auto row = int(place.y * 16);
  const float along = place.x * 2 + 1 + random_for(row);
  const vec2 within(glm::fract(along), glm::fract(place.y * 16));
  const float name = random_for(row, int(along) % 2, 1);
  const vec2 wood = place + vec2(name * 3, name + 0.012F * broad_(place + name));
  const float grain = streaks_({wood.x, wood.y * 2}) + 0.4F * std::sin(streaks_(wood) * 11);
  const float gap =
      std::max(ramp(0.42F, 0.5F, std::abs(within.y - 0.5F)), ramp(0.491F, 0.5F, std::abs(within.x - 0.5F)));
  const float nail = ramp(0.075F, 0.04F, glm::length((glm::abs(within - 0.5F) - vec2(0.465F, 0.2F)) * vec2(8, 1)));
  return {shaded((1 + 0.17F * name + 0.15F * grain) * (1 - 0.75F * std::max(gap, nail)),
                 0.08F * random_for(row, int(along) % 2, 2)),
          0.7F + 0.03F * grain + 0.1F * name - 0.5F * gap, 1 + 0.2F * grain + 0.5F * gap};
}

// Four courses to a cell.
Texel PatternPainter::brick(vec2 place) const {
  const auto course = int(place.y * 16);
  const float along = place.x * 8 + 0.5F * float(course % 2);
  const vec2 from_middle = glm::abs(vec2(glm::fract(along), glm::fract(place.y * 16)) - 0.5F);
  const float inside = std::min((0.5F - from_middle.x) * 2, 0.5F - from_middle.y) + 0.018F * fine_(place);
  const float name = random_for(course, int(along) % 8);
  const vec3 clay = shaded(1 + 0.26F * name + 0.13F * medium_(place + name) + 0.1F * fine_(place),
                           0.13F * random_for(course, int(along) % 8, 1));
  const vec3 mortar = vec3(1.1F, 3.2F, 3.6F) * (1 + 0.1F * fine_(place));
  return {glm::mix(mortar, clay, ramp(0.04F, 0.075F, inside)),
          0.2F + (0.55F + 0.12F * name) * ramp(0.03F, 0.13F, inside) + 0.03F * fine_(place), 1.1F};
}

Texel PatternPainter::ground_at(Pattern pattern, vec2 place) const {
  const float fine = fine_(place);
  const float medium = medium_(place);
  const Pane& stone = small_(warped(place, 0.003F));
  const float dome = std::sqrt(std::max(1 - glm::dot(stone.offset, stone.offset) * 2.2F, 0.0F));
  if (pattern == Pattern::soil) {
    const float pebble = stone.name > 0.72F ? ramp(0.75F, 0.88F, dome) : 0;
    return {glm::mix(shaded(1 + 0.2F * medium + 0.2F * fine + 0.15F * stone.name * dome, 0.06F * broad_(place)),
                     vec3(1.25F, 1.7F, 2.4F), 0.7F * pebble),
            0.42F + 0.2F * medium + 0.06F * fine + 0.08F * dome + 0.2F * pebble, 1 - 0.2F * pebble};
  }
  if (pattern == Pattern::shingle) {
    const float whole = ramp(0.0F, 0.25F, stone.gap);
    return {shaded((1 + 0.35F * stone.name + 0.1F * fine) * (0.45F + 0.55F * whole), 0.12F * std::sin(stone.name * 40)),
            0.1F + (0.55F + 0.2F * stone.name) * dome * (0.4F + 0.6F * whole) + 0.1F * medium, 1.1F - 0.25F * whole};
  }
  if (pattern == Pattern::ripples) {
    const float phase = (place.y * 15 + place.x * 4 + 0.75F * broad_(place) + 0.1F * medium) * full_turn;
    const float wave = std::sin(phase + 0.6F * std::cos(phase)) * ramp(-0.9F, 0.3F, broad_(place + 0.4F));
    return {shaded(1 + 0.05F * wave + 0.07F * fine + 0.04F * medium, -0.02F * wave),
            0.42F + 0.28F * wave + 0.03F * fine, 1 - 0.2F * fine};
  }
  return {shaded(1 + 0.03F * medium, 0.02F * medium), 0.55F + 0.25F * broad_(place) + 0.06F * medium + 0.012F * fine,
          fine > 0.7F ? 0.4F : 1.1F};
}

Texel PatternPainter::texel_at(Pattern pattern, vec2 place) const {
  const float fine = fine_(place);
  const float medium = medium_(place);
  switch (pattern) {
    case Pattern::plain:
      return {shaded(1 + 0.04F * medium + 0.03F * fine), 0.5F + 0.25F * medium + 0.08F * fine, 1 + 0.1F * medium};
    case Pattern::slabs:
      return slab(place);
    case Pattern::strata:
      return stratum(place);
    case Pattern::soil:
    case Pattern::shingle:
    case Pattern::ripples:
    case Pattern::drifts:
      return ground_at(pattern, place);
    case Pattern::turf:
      return {shaded(0.62F + 0.15F * medium, 0.1F), 0.3F + 0.1F * medium};
    case Pattern::litter:
      return {glm::mix(shaded(0.85F + 0.25F * fine), vec3(1.35F, 0.55F, 0.7F),
                       0.7F * ramp(0.2F, 0.7F, medium + 0.3F * fine)),
              0.6F - 0.2F * medium + 0.1F * fine};
    case Pattern::leaves:
    case Pattern::needles:
      return {shaded(0.22F, -0.2F), 0.1F};
    case Pattern::bark: {
      const Pane& plate = bedded_(swapped(warped(place, 0.004F)) * vec2(1, 3));
      const float ridge = ramp(0.0F, 0.35F, plate.gap);
      const float fibre = streaks_(swapped(place) * 2.0F);
      return {shaded(0.45F + 0.6F * ridge + 0.12F * plate.name + 0.18F * fibre, 0.1F * medium),
              0.2F + 0.55F * ridge + 0.08F * fibre};
    }
    case Pattern::rings: {
      const float ring = std::sin(glm::length(large_(warped(place, 0.003F)).offset) * 75);
      return {shaded(1 + 0.22F * ring + 0.08F * fine) * vec3(1.35F, 1.4F, 1.3F), 0.55F + 0.12F * ring};
    }
    case Pattern::planks:
      return plank(place);
    case Pattern::bricks:
      return brick(place);
    case Pattern::beaten:
      return {shaded(1 + 0.05F * medium), 0.3F + glm::dot(small_(place).offset, small_(place).offset),
              1 + 0.35F * medium};
    case Pattern::lantern: {
      const vec2 from_middle = glm::abs(glm::fract(place * 8.0F) - 0.5F);
      const float frame = ramp(0.42F, 0.45F, std::max(from_middle.x, from_middle.y));
      return {shaded(1 - 0.88F * frame, 0.1F * frame), 0.45F + 0.4F * frame, 1,
              (1 - frame) * (1 - 1.3F * glm::dot(from_middle, from_middle) + 0.06F * fine)};
    }
    case Pattern::coal:
      return ore(place, vec3(2.4F), vec3(0.14F), 0.45F);
    case Pattern::iron:
      return ore(place, {0.62F, 1.25F, 1.85F}, {1.5F, 0.9F, 0.6F}, 0.6F);
    case Pattern::copper:
      return ore(place, {1.35F, 0.62F, 0.78F}, medium > 0.45F ? vec3(3.9F, 0.7F, 0.3F) : vec3(0.4F, 1.5F, 1.4F), 0.55F);
    case Pattern::facets:
      break;
  }
  const Pane& facet = large_(place * 2.0F);
  const float edge = ramp(0.06F, 0.0F, facet.gap);
  return {shaded(1 + 0.3F * facet.name + 0.6F * facet.tilt + 0.5F * edge, 0.15F * facet.name), 0.5F + 0.5F * facet.tilt,
          1 + edge, 0.4F + 0.3F * facet.name + 0.4F * facet.tilt + 0.4F * edge};
}

PatternPainter::Painting PatternPainter::paint(Pattern pattern) const {
  constexpr std::array<float, pattern_count> depths = {0.05F, 0.22F,  0.22F, 0.09F,  0.02F, 0.05F, 0.035F,
                                                       0.12F, 0.06F,  0.06F, 0.008F, 0.09F, 0.04F, 0.02F,
                                                       0.03F, 0.012F, 0.02F, 0.2F,   0.2F,  0.2F,  0.3F};
  Painting made = {Tile<Texel>(size_), depths[std::size_t(pattern)]};
  made.texels.for_each([&](vec2 place, Texel& texel) { texel = texel_at(pattern, place); });
  if (pattern == Pattern::turf) strew({14'000, 0.034F, 0.005F, 0.2F}, made.texels);
  if (pattern == Pattern::litter) strew({5'000, 0.024F, 0.008F, 0.35F}, made.texels);
  if (pattern == Pattern::leaves) strew({1'500, 0.068F, 0.034F, 0.25F}, made.texels);
  if (pattern == Pattern::needles) strew({5'500, 0.07F, 0.007F, 0.2F}, made.texels);
  // The rest are made to go with one material's colour.
  if (pattern < Pattern::bricks && pattern != Pattern::rings) keep_mean_colour(made.texels);
  return made;
}

// Each octave of ridges is rougher on the high ground of the last (Musgrave's ridged multifractal).
Tile<glm::vec4> PatternPainter::relief() const {
  Tile<float> heights(size_);
  Tile<float> weights(size_, 1);
  float amplitude = 1;
  for (int waves = 6; waves <= size_ / 4; waves *= 2, amplitude *= 0.56F) {
    const Tile<float> octave = noise_tile(size_, {waves, waves}, 1, waves);
    heights.for_each([&](vec2 place, float& height) {
      const float ridge = 1 - std::sqrt(octave(place) * octave(place) + 0.002F);
      float& weight = weights.at(int(place.x * float(size_)), int(place.y * float(size_)));
      height += ridge * ridge * weight * amplitude;
      weight = std::clamp(0.35F + ridge * ridge * weight, 0.0F, 1.0F);
    });
  }
  double sum = 0;
  heights.for_each([&sum](vec2, float height) { sum += height; });
  const auto mean = float(sum / size_ / size_);
  Tile<glm::vec4> made(size_);
  const float step = 1 / float(size_);
  made.for_each([&](vec2 place, glm::vec4& texel) {
    const vec2 rise(heights(place + vec2(step, 0)) - heights(place - vec2(step, 0)),
                    heights(place + vec2(0, step)) - heights(place - vec2(0, step)));
    texel = {rise * (0.0075F / step), (heights(place) - mean) * 0.8F,
             0.55F * broad_(place) + 0.22F * medium_(place) + 0.07F * fine_(place)};
  });
  return made;
}

}  // namespace terrella
