// How each preset turns noise into heights, ground cover and plants.

#include <algorithm>
#include <utility>

#include "base/geometry.hpp"
#include "generate/classic/landscape_fields.hpp"

namespace terrella {
namespace {

using enum Material;

void cover(Ground& ground, Material top, Material soil, Prop prop = Prop::none, float chance = 0) {
  ground.cover = top;
  ground.soil = soil;
  ground.prop = prop;
  ground.prop_chance = std::uint8_t(std::clamp(chance * 256, 0.0F, 255.0F));
}

// What decides the cover of a living planet, besides its height.
struct Climate {
  float mountain;  // In metres.
  float beach;     // How high it reaches, in metres.
  float range;
  float peak;  // In mountains.
  float patch;
  float moisture;
  float sine_of_latitude;
};

void cover_living(const Climate& climate, Ground& ground) {
  const auto [mountain, beach, range, peak, patch, moisture, sine_of_latitude] = climate;
  ground.soil_depth = 4 - 3 * range;

  const float polar = sine_of_latitude * sine_of_latitude;
  const float warmth = 1 - polar * (0.25F + 0.95F * polar) - std::max(ground.height, 0.0F) / mountain * 1.2F +
                       patch * 0.12F + moisture * 0.1F;
  const float wetness = moisture + patch * 0.2F;
  const float woodland = wetness * 0.6F + patch * 0.6F;
  const Prop tree = warmth + patch * 0.3F < 0.55F ? Prop::conifer : Prop::broadleaf;

  if (ground.height < -0.04F * mountain) {
    cover(ground, gravel, gravel);
  } else if (warmth < 0 && ground.height > -1) {
    cover(ground, snow, snow, Prop::conifer, warmth > -0.08F && range < 0.3F && ground.height > 2 ? 0.05F : 0);
    ground.soil_depth = 2;
  } else if (ground.height < beach * (1 + patch)) {
    cover(ground, warmth < 0.15F ? gravel : sand, sand, Prop::boulder, 0.006F);
  } else if (peak + patch * 0.25F * range > 0.44F || warmth < 0.05F) {
    cover(ground, stone, stone, Prop::boulder, 0.04F);
    ground.soil_depth = 0;
  } else if (wetness < -0.26F && warmth > 0.6F) {
    cover(ground, sand, sandstone, Prop::cactus, 0.025F);
  } else if (wetness < -0.13F || warmth < 0.12F) {
    cover(ground, dry_grass, dirt, patch > 0 ? tree : Prop::boulder, 0.02F);
  } else if (woodland > 0.07F) {
    cover(ground, moss, dirt, tree, 0.12F + 0.38F * ramp(0.07F, 0.2F, woodland));
  } else {
    cover(ground, grass, dirt, patch > -0.2F ? tree : Prop::boulder, 0.025F);
  }
}

// A map of a dry planet is most likely of a dead one, so nothing grows. Dust settles on heights, in basins and
// wherever it is smooth, so craters and canyons stand out dark.
void cover_dusty(const Climate& climate, float elevation, Ground& ground) {
  const auto [mountain, beach, range, peak, patch, moisture, sine_of_latitude] = climate;
  const float dust = 0.05F + moisture * 0.4F + patch * 0.2F + std::abs(elevation) * 0.4F - range * 0.55F;
  ground.soil_depth = 3 - 2 * range;
  if (std::abs(sine_of_latitude) + patch * 0.012F + moisture * 0.02F > 0.982F) {
    cover(ground, snow, snow);
  } else if (dust + patch * 0.25F + peak * 0.5F < -0.19F) {
    cover(ground, dirt, basalt, Prop::boulder, 0.04F);
  } else if (dust < 0) {
    cover(ground, clay, sandstone, Prop::boulder, 0.03F);
  } else {
    cover(ground, dust + patch * 0.2F > 0.24F ? sandstone : red_sand, sandstone, Prop::boulder,
          patch > 0 ? 0.02F : 0.004F);
  }
}

void cover_lunar(float shade, float patch, Ground& ground) {
  ground.soil_depth = 3;
  cover(ground,
        shade < -0.14F   ? basalt
        : shade < -0.07F ? stone
                         : regolith,
        regolith, Prop::boulder, patch > 0.1F ? 0.08F : 0.01F);
}

}  // namespace

void Landscape::raise_earthlike(const Fields& fields, std::span<Ground> ground) const {
  const auto mountain = float(mountain_height_);
  const auto relief = float(planet_.relief);
  NoiseValues heights;
  for (std::size_t i = 0; i < ground.size(); ++i) {
    const float continent = fields.continent[i];
    const float shelf = continent > 0 ? 0.26F * continent : 0.3F * continent - 2 * continent * continent;
    heights[i] =
        (shelf + fields.peak(i) * relief) * mountain + fields.hills[i] * (0.3F + 0.7F * ramp(0.0F, 0.2F, continent));
  }
  for (std::size_t i = 0; i < ground.size(); ++i) ground[i] = {heights[i]};
}

void Landscape::cover_earthlike(Relief relief, float patch, float moisture, const Vec3& direction,
                                Ground& ground) const {
  const auto mountain = float(mountain_height_);
  const float beach = std::min({0.03F * mountain, 1 + mountain * 0.004F, 3.0F});
  const float height = std::exchange(ground.height, relief.height);
  cover_living({mountain, beach, relief.range, relief.peak, patch, moisture, float(direction.y)}, ground);
  ground.height = height;
}

Ground Landscape::desert(const Fields& fields, std::size_t i) const {
  const auto mountain = float(mountain_height_ * planet_.relief);
  const float range = fields.range[i];
  const float patch = fields.patches[i];
  const float peak = fields.peak(i);
  // Two steps turn the mountains' flanks into mesas.
  const float mesas = 0.55F * peak + 0.1F * ramp(0.08F, 0.2F, peak) + 0.12F * ramp(0.36F, 0.5F, peak);
  const float sandy = ramp(0.25F, 0.0F, range) * ramp(0.15F, -0.05F, fields.moisture[i]);

  Ground ground;
  ground.height = (0.25F * fields.continent[i] + mesas) * mountain + fields.hills[i] * 0.6F * (1 - 0.7F * sandy) +
                  fields.extra[i] * sandy;
  ground.soil_depth = 1 + 4 * sandy;
  if (peak + patch * 0.1F * range > 0.1F) {
    const bool on_a_step = peak > 0.2F && peak < 0.36F;
    cover(ground, on_a_step ? sandstone : clay, clay, Prop::boulder, 0.02F);
    ground.soil_depth = 0;
  } else if (sandy + patch > 0.5F) {
    cover(ground, fields.moisture[i] + patch * 0.15F < -0.2F ? sand : red_sand, sandstone);
  } else {
    cover(ground, patch + fields.moisture[i] > 0.42F ? dry_grass : sandstone, sandstone,
          patch > -0.1F ? Prop::cactus : Prop::boulder, 0.04F);
  }
  return ground;
}

Ground Landscape::moon(const Fields& fields, std::size_t i) const {
  const auto mountain = float(mountain_height_ * planet_.relief);
  const float continent = fields.continent[i];
  const float highland = ramp(-0.16F, 0.0F, continent);

  Ground ground;
  ground.height = (0.3F * continent + 0.25F * fields.range[i] * (0.46F + fields.ridge[i])) * mountain +
                  fields.hills[i] * (0.2F + 0.4F * highland) + fields.extra[i] * (0.55F + 0.45F * highland);
  cover_lunar(continent + fields.patches[i] * 0.06F, fields.patches[i], ground);
  return ground;
}

void Landscape::cover_mapped(const Fields& fields, std::size_t i, float sine_of_latitude, Ground& ground) const {
  const auto mountain = float(peak_height_);
  const float elevation = fields.continent[i];
  const float patch = fields.patches[i];
  // A steep sea floor is no reason for a low coast to be bare rock.
  const float range = fields.range[i] * (has_sea() ? ramp(0.0F, 0.35F, elevation) : 1);
  const Climate climate = {mountain,        std::min(0.002F * mountain, 3.0F),
                           range,           range * (0.4F + fields.ridge[i]),
                           patch,           fields.moisture[i],
                           sine_of_latitude};
  if (planet_.preset == Preset::earthlike) {
    cover_living(climate, ground);
  } else if (planet_.preset == Preset::desert) {
    cover_dusty(climate, elevation, ground);
  } else if (planet_.preset == Preset::moon) {
    cover_lunar(elevation * 0.7F + range * 0.15F + patch * 0.06F, patch, ground);
  } else {
    cover(ground, grass, dirt);
    ground.soil_depth = float(3 * planet_.cell_size);
  }
}

}  // namespace terrella
