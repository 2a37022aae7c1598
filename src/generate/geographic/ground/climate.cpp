#include "generate/geographic/ground/climate.hpp"

namespace terrella::geographic {
namespace {

std::uint8_t nearest_biome(const Geography& geography, Geography::Habitat habitat, double warmth, double rain) {
  const auto distance = [&](const Geography::Biome& biome) {
    const double stranger = biome.habitat == habitat ? 0 : biome.habitat == Geography::Habitat::land ? 10 : 20;
    return stranger + 1.5 * (biome.warmth - warmth) * (biome.warmth - warmth) +
           (biome.rain - rain) * (biome.rain - rain);
  };
  return std::uint8_t(std::ranges::min_element(geography.biomes, {}, distance) - geography.biomes.begin());
}

}  // namespace

Climate::Climate(const Plan& plan) : plan_(plan) {
  const auto near = [&plan](double wavelength) { return std::max(halvings_to(plan.radius, wavelength), 1); };
  const auto every_other = [](std::vector<Octave> octaves) {
    std::erase_if(octaves,
                  [first = octaves.front().shift](const Octave& octave) { return (first - octave.shift) % 2 != 0; });
    return octaves;
  };
  const int woods = near(std::min(0.9 * plan.mountain, 900 * plan.cell));
  const int fine = std::max(near(5 * plan.cell), woods + 1);
  broad_ = every_other(
      make_octaves(plan.dice[50].seed, std::min(3, woods), std::max(woods - 2, std::min(3, woods)), 0.8, 0.85));
  patches_ = every_other(make_octaves(plan.dice[51].seed, woods, std::max(woods, fine - 2), 0.9, 0.75));
  speckles_ = make_octaves(plan.dice[52].seed, fine, fine, 1, 0);

  const Geography& geography = plan.geography;
  for_each_point(Int3(0), Int3(steps - 1, steps - 1, habitats - 1), [&](const Int3& at) {
    biomes_.push_back(nearest_biome(geography, Geography::Habitat(at.z), (at.y + 0.5) / steps, (at.x + 0.5) / steps));
  });
  for (const Geography::Biome& biome : geography.biomes) {
    Canopy& canopy = canopies_.emplace_back();
    double most = 0;
    for (const auto& [name, share] : biome.stands) {
      const Geography::Plant& plant = *std::ranges::find(geography.plants, name, &Geography::Plant::name);
      if (plant.form > Geography::Form::willow) continue;
      canopy.share += float(2.2 * share * plan.planet.vegetation);
      if (share > most) canopy.crown = plant.crown;
      most = std::max(most, share);
    }
  }
}

Geography::Habitat Climate::habitat_of(const Land& land, const Noise& noise) const {
  using Habitat = Geography::Habitat;
  const auto cell = float(plan_.cell);
  if (land.ashen + 0.5F * noise.patch + 0.1F * noise.speckle > 0.56F && land.height > 0) return Habitat::volcano;
  if (land.edge < cell * (1 + 4 * noise.patch) && (land.level > 0 || land.coast > 0))
    return land.is_lake ? Habitat::lake : Habitat::river;
  if (land.height < 0) return Habitat::sea;
  const float beach = std::min(0.004F * float(plan_.mountain) + 0.5F * cell, 2.2F * cell) * (1 + 1.5F * noise.patch);
  return land.height < beach && land.coast < 90 * cell && land.edge > 4 * cell ? Habitat::shore : Habitat::land;
}

Climate::Place Climate::place_at(double sine_of_latitude, const Land& land, const Noise& noise, double spacing) const {
  const auto polar = float(sine_of_latitude * sine_of_latitude);
  const float warmth =
      0.97F - polar * (0.62F + 0.46F * polar) - 1.02F * std::max(land.height, 0.0F) / float(plan_.peak) +
      plan_.style.warmth * (1 - polar * polar) + 0.09F * noise.broad + 0.07F * noise.patch + 0.035F * noise.speckle;
  const float watered =
      land.is_lava ? 0 : ramp(float(std::min(0.3 * plan_.spacing, 500 * plan_.cell)), 0.0F, land.edge);
  const float rain = land.rain + (0.45F * noise.broad + 0.3F * noise.patch) * std::min(plan_.style.rain, 1.0F) +
                     0.07F * noise.speckle + 0.45F * watered * std::max(0.75F - land.rain, 0.0F);
  const auto step = [](float value) { return std::size_t(std::clamp(value * steps, 0.0F, steps - 1.0F)); };
  const Geography::Habitat habitat = habitat_of(land, noise);
  const std::uint8_t number = biomes_[(std::size_t(habitat) * steps + step(warmth)) * steps + step(rain)];
  const Geography::Biome& biome = plan_.geography.biomes[number];

  Place place = {{noise.speckle * 0.5F - noise.patch > 0.1F ? biome.patches : biome.cover, biome.soil,
                  std::uint8_t(4 - 2.5F * std::min(land.steepness, 1.0F)), number},
                 plan_.style.terraces > 0 ? 3 * noise.broad : 9 * noise.patch + 30 * noise.broad,
                 0.25F + 1.1F * ramp(-0.22F, 0.1F, noise.patch)};
  const float steep = land.steepness + 0.35F * noise.speckle + 0.3F * noise.patch -
                      0.35F * std::min(rain, 1.0F) * std::clamp(2 * warmth, 0.0F, 1.0F);
  const float holds = biome.cover == Material::snow ? 1.05F : plan_.style.terraces > 0 ? 0.65F : 0.9F;
  if (steep > holds) {
    place.covering = {Material::air, Material::air, 0, number};
    place.thicket = 0;
  } else if (steep > holds - 0.13F && biome.cover != Material::snow && habitat == Geography::Habitat::land) {
    place.covering.cover = plan_.style.terraces > 0 ? biome.soil : Material::gravel;
    place.thicket *= 0.3F;
  } else if (const Canopy& canopy = canopies_[number]; spacing > max_plant_spacing && land.edge > 0 &&
                                                       canopy.share * place.thicket > 0.42F + 0.6F * noise.speckle) {
    place.covering.cover = canopy.crown;
  }
  return place;
}

void Climate::sample(std::span<const Vec3> directions, std::span<const Land> land, double spacing,
                     std::span<Place> places) const {
  const int finest = halvings_to(plan_.radius, 2.5 * spacing + 1e-3);
  // Speckles are as fine as the samples allow, so that borders are soft at any distance.
  const std::array coarse = {Octave::make(plan_.dice[52].seed, finest, 1)};
  const std::span speckles = down_to(speckles_, finest).empty() ? std::span<const Octave>(coarse) : speckles_;
  for (std::size_t first = 0; first < directions.size(); first += noise_batch) {
    const NoisePoints points(directions.subspan(first, std::min(noise_batch, directions.size() - first)), 1);
    std::array<NoiseValues, 3> noise{};
    add_gradient_noise(points, down_to(broad_, finest), noise[0]);
    add_gradient_noise(points, down_to(patches_, finest), noise[1]);
    add_gradient_noise(points, speckles, noise[2]);
    for (std::size_t i = 0; i < points.count; ++i)
      places[first + i] =
          place_at(directions[first + i].y, land[first + i], {noise[0][i], noise[1][i], noise[2][i]}, spacing);
  }
}

}  // namespace terrella::geographic
