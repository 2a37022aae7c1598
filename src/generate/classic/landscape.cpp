// Which noise a planet is made from, at which scales. biomes.cpp turns that noise into ground.

#include "generate/classic/landscape.hpp"

#include <algorithm>
#include <cassert>

#include "base/geometry.hpp"
#include "generate/additions.hpp"
#include "generate/classic/landscape_fields.hpp"

namespace terrella {
namespace {

// In metres, for each unit of the patches' noise.
constexpr float strata_fold = 9;

Landscape::Strata plan_strata(const Planet& planet) {
  using enum Material;
  constexpr std::array grey = {stone, stone, stone, limestone, slate, sandstone};
  constexpr std::array red = {clay, clay, sandstone, sandstone, limestone, clay};
  constexpr std::array lunar = {basalt, basalt, stone, stone, slate, regolith};
  const auto& rocks = planet.preset == Preset::desert ? red : planet.preset == Preset::moon ? lunar : grey;
  Landscape::Strata strata{};
  for (std::size_t i = 0; i < Landscape::stratum_count; ++i) {
    strata[i] = planet.preset == Preset::ball ? stone : rocks[mix(planet.seed, i) % rocks.size()];
  }
  return strata;
}

}  // namespace

Landscape::Landscape(const Planet& planet)
    : planet_(planet), mountain_height_(mountain_height_for(planet.radius)), strata_(plan_strata(planet)) {
  shore_ = {has_sea() ? float(planet.cell_size / 2) : -1e9F, float(126 * 126 / mountain_height_)};
  if (planet.preset != Preset::ball && has_ground()) plan_preset();
  if (planet.heightmap) plan_map();
  if (planet.landscape) {
    lowest_ = planet.landscape->lowest;
    highest_ = planet.landscape->highest;
    max_slope_ = planet.landscape->max_slope;
    has_props_ = false;
  }
  own_range_ = {float(lowest_), float(highest_)};
  if (planet.additions) insets_ = planet.additions->insets;
  inset_slope_ = insets_.steepest(lowest_, highest_) / planet.radius;
  insets_.include_in(lowest_, highest_);
  if (!planet.heightmap) peak_height_ = std::max(mountain_height_, highest_ / 1.5);
}

void Landscape::plan_preset() {
  const Planet& planet = planet_;
  // Hex terrain has its floor at 0.7 of the radius.
  lowest_ = -std::min(mountain_height_ * std::max(planet.relief, 1.0) * 0.8, planet.radius * 0.2);
  highest_ = mountain_height_ * std::max(planet.relief, 0.1) * 1.5;
  max_slope_ = 4 * std::max(planet.relief, 1.0);
  has_props_ = planet.vegetation > 0 && planet.cell_size <= 2;
  if (planet.caves > 0 && planet.cell_size <= 2) cave_depth_ = std::min(44.0, planet.radius * 0.2);
  tunnels_ = Tunnels(planet, float(planet.caves));
  cave_limits_ = {float(cave_depth_), has_sea() ? 3.5F : -1e9F};
  plan_layers();
}

void Landscape::plan_layers() {
  const double radius = planet_.radius;
  const double relief = planet_.relief;
  const auto near = [radius](double wavelength) { return halvings_to(radius, wavelength); };
  const auto width = [radius](int halvings) { return std::ldexp(radius, -halvings); };
  const int finest = near(2 * planet_.cell_size);
  std::uint64_t layers = 0;
  const auto layer = [&](int first, int last, double amplitude, double gain) {
    return Layer{make_octaves(mix(planet_.seed, ++layers), first, last, amplitude, gain)};
  };

  // A heightmap holds all that is wider than its samples.
  const int unmapped = planet_.heightmap ? near(planet_.heightmap->pitch(0) * radius / 2) : 0;
  const int peaks = std::max({1, near(2.6 * mountain_height_), unmapped});
  const int hills = std::max({2, near(std::min(2 * mountain_height_, 6000.0)), unmapped});
  const int woods = std::max(2, near(std::min(1.5 * mountain_height_, 2500.0)));
  continents_ = layer(0, std::max(4, peaks + 1), 1, 0.56);
  continents_.octaves[0].amplitude = 0.8F;
  continents_.octaves[1].amplitude = 0.8F;
  ranges_ = layer(std::clamp(peaks - 1, 1, 3), std::max(2, peaks - 1), 1, 0.6);
  ridges_ = layer(peaks, finest, 0.54, 0.5);
  hills_ = layer(hills, finest, width(hills) * 0.11 * relief, 0.5);
  tallest_ridge_ = width(peaks) / 2.6;
  hill_height_ = width(hills) * 0.11;
  moisture_ = layer(1, std::max(3, woods - 2), 0.9, 0.62);
  // Every other octave is enough to roughen the borders between biomes.
  patches_ = layer(woods, std::max(woods, near(12)), 0.9, 0.72);
  std::erase_if(patches_.octaves,
                [&](const Octave& octave) { return (noise_unit_bits - octave.shift - woods) % 2 != 0; });

  // The tunnels have the next three seeds.
  layers += 3;

  if (planet_.preset == Preset::desert) {
    const int dunes = std::max({2, near(std::min(0.4 * mountain_height_, 300.0)), unmapped});
    dunes_ = layer(dunes, dunes + 1, width(dunes) * 0.075 * relief, 0.25);
  } else if (planet_.preset == Preset::moon) {
    for (int halvings = unmapped; halvings <= std::max(2, near(16)); ++halvings) {
      const double depth = std::min(0.085 * width(halvings), 0.3 * mountain_height_) * relief;
      for (int copy = 0; copy < 2; ++copy) craters_.octaves.push_back(layer(halvings, halvings, depth, 0).octaves[0]);
    }
  }
}

std::span<const Octave> Landscape::Layer::down_to(int shift, std::size_t at_least) const {
  std::size_t count = std::min(at_least, octaves.size());
  while (count < octaves.size() && octaves[count].shift >= shift) ++count;
  return {octaves.data(), count};
}

double Landscape::Layer::amplitude() const {
  double sum = 0;
  for (const Octave& octave : octaves) sum += octave.amplitude;
  return sum;
}

Landscape::Fields Landscape::sample_fields(std::span<const Vec3> directions, int finest_shift, Aspects aspects) const {
  const NoisePoints points(directions, 1);
  Fields fields;
  if (aspects.strata || aspects.cover) add_gradient_noise(points, patches_.down_to(finest_shift), fields.patches);
  if (!aspects.height) return fields;
  add_gradient_noise(points, hills_.down_to(finest_shift), fields.hills);
  // Dunes rise where it is dry.
  if (aspects.cover || planet_.preset == Preset::desert)
    add_gradient_noise(points, moisture_.down_to(finest_shift, 1), fields.moisture);
  add_ridged_noise(points, dunes_.down_to(finest_shift), fields.extra);
  add_craters(points, craters_.down_to(finest_shift + 1), fields.extra);
  if (planet_.heightmap) {
    add_ridged_noise(points, ridges_.down_to(finest_shift), fields.ridge);
    return fields;
  }

  add_gradient_noise(points, continents_.down_to(finest_shift, 3), fields.continent);
  add_gradient_noise(points, ranges_.down_to(finest_shift, 1), fields.range);
  const auto bias = float(planet_.land * 0.4 - 0.015);
  int mountainous = 0;
  for (std::size_t i = 0; i < points.count; ++i) {
    const float continent = fields.continent[i] += bias;
    fields.range[i] = ramp(-0.24F, 0.3F, fields.range[i]) * ramp(-0.04F, 0.32F, continent);
    mountainous |= int(fields.range[i] > 0);
  }
  // Ridges are only ever multiplied by the range, so leaving them out where it is zero changes no result.
  if (mountainous != 0) add_ridged_noise(points, ridges_.down_to(finest_shift), fields.ridge);
  return fields;
}

void Landscape::sample(std::span<const Vec3> directions, double resolution, std::span<Ground> ground,
                       Aspects aspects) const {
  assert(ground.size() >= directions.size());
  if (planet_.landscape) {
    sample_custom(directions, ground);
    return lay_insets(directions, resolution, ground, nullptr);
  }
  if (continents_.octaves.empty() && !planet_.heightmap) {
    const Ground level = {has_ground() ? 0 : -1e9F, float(3 * planet_.cell_size), 0, Material::grass, Material::dirt};
    std::fill_n(ground.begin(), directions.size(), level);
    return lay_insets(directions, resolution, ground, nullptr);
  }
  const int shift = finest_shift(resolution);
  for (std::size_t first = 0; first < directions.size(); first += noise_batch) {
    const auto batch = directions.subspan(first, std::min(noise_batch, directions.size() - first));
    const auto made = ground.subspan(first, batch.size());
    Fields fields = sample_fields(batch, shift, aspects);
    if (!aspects.height) {
      std::ranges::fill(made, Ground{float(highest_)});
    } else if (planet_.heightmap) {
      sample_map(batch, resolution, fields, made);
    } else if (planet_.preset == Preset::earthlike) {
      raise_earthlike(fields, made);
      for (std::size_t i = 0; aspects.cover && i < made.size(); ++i)
        cover_earthlike({made[i].height, fields.range[i], fields.peak(i)}, fields.patches[i], fields.moisture[i],
                        batch[i], made[i]);
    } else {
      for (std::size_t i = 0; i < made.size(); ++i)
        made[i] = planet_.preset == Preset::desert ? desert(fields, i) : moon(fields, i);
    }
    for (std::size_t i = 0; i < made.size(); ++i) {
      if (aspects.height) made[i].height = std::clamp(made[i].height, own_range_.first, own_range_.second);
      made[i].strata_shift = fields.patches[i] * strata_fold;
    }
    if (aspects.height) lay_insets(batch, resolution, made, &fields);
  }
}

bool Landscape::can_cover_later() const {
  return planet_.preset == Preset::earthlike && !planet_.heightmap && !planet_.landscape && insets_.empty();
}

void Landscape::sample_bare(std::span<const Vec3> directions, double resolution, std::span<Ground> ground,
                            std::span<Relief> reliefs) const {
  const int shift = finest_shift(resolution);
  for (std::size_t first = 0; first < directions.size(); first += noise_batch) {
    const auto made = ground.subspan(first, std::min(noise_batch, directions.size() - first));
    const Fields fields =
        sample_fields(directions.subspan(first, made.size()), shift, {.strata = false, .cover = false});
    raise_earthlike(fields, made);
    for (std::size_t i = 0; i < made.size(); ++i) {
      reliefs[first + i] = {made[i].height, fields.range[i], fields.peak(i)};
      made[i].height = std::clamp(made[i].height, own_range_.first, own_range_.second);
    }
  }
}

void Landscape::cover_later(std::span<const std::uint16_t> chosen, std::size_t covered,
                            std::span<const Vec3> directions, double resolution, std::span<const Relief> reliefs,
                            std::span<Ground> ground) const {
  const int shift = finest_shift(resolution);
  for (std::size_t first = 0; first < chosen.size(); first += noise_batch) {
    const std::span some = chosen.subspan(first, std::min(noise_batch, chosen.size() - first));
    std::array<Vec3, noise_batch> batch;
    std::ranges::transform(some, batch.begin(), [&](std::size_t i) { return directions[i]; });
    NoisePoints points({batch.data(), some.size()}, 1);
    NoiseValues patches{};
    NoiseValues moisture{};
    add_gradient_noise(points, patches_.down_to(shift), patches);
    for (std::size_t i = 0; i < some.size(); ++i) ground[some[i]].strata_shift = patches[i] * strata_fold;
    if (first >= covered) continue;
    points.count = std::min(points.count, covered - first);
    add_gradient_noise(points, moisture_.down_to(shift, 1), moisture);
    for (std::size_t i = 0; i < points.count; ++i)
      cover_earthlike(reliefs[some[i]], patches[i], moisture[i], batch[i], ground[some[i]]);
  }
}

void Landscape::lay_insets(std::span<const Vec3> directions, double resolution, std::span<Ground> ground,
                           Fields* fields) const {
  for (std::size_t i = 0; i < directions.size() && !insets_.empty(); ++i) {
    const auto [height, share] = insets_.lay(directions[i], ground[i].height, resolution / 2 / planet_.radius);
    ground[i].height = float(height);
    if (share == 0 || fields == nullptr) continue;
    fields->continent[i] = float(height / peak_height_);
    fields->range[i] *= float(1 - share);
    cover_mapped(*fields, i, float(directions[i].y), ground[i]);
  }
}

void Landscape::sample_custom(std::span<const Vec3> directions, std::span<Ground> ground) const {
  // A solid cell must have a material.
  const auto solid = [](Material material) { return material == Material::air ? Material::stone : material; };
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const auto [height, cover, soil] = planet_.landscape->surface(directions[i]);
    ground[i] = {float(std::isnan(height) ? lowest_ : std::clamp(height, lowest_, highest_)),
                 float(4 * planet_.cell_size), 0, solid(cover), solid(soil)};
  }
}

Ground Landscape::sample(const Vec3& direction, Aspects aspects) const {
  Ground ground;
  sample({&direction, 1}, resolution(0), {&ground, 1}, aspects);
  return ground;
}

}  // namespace terrella
