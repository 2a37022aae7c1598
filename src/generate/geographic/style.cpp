#include "generate/geographic/style.hpp"

#include "generate/geographic/cube_grid.hpp"
#include "generate/heightmap/heightmap.hpp"

namespace terrella::geographic {

Style Style::of(Preset preset) {
  using enum Material;
  switch (preset) {
    case Preset::islands:
      return {.land = -0.17,
              .continent_size = 3,
              .plates = 26,
              .ranges = 0.62,
              .lakes = 0.5,
              .volcanoes = 0.12,
              .warmth = 0.24F,
              .rain = 1.45F,
              .rocks = {limestone, limestone, stone, basalt, slate, stone}};
    case Preset::canyons:
      return {.land = 0.2,
              .ranges = 0.3,
              .tableland = 0.3,
              .erosion = 0.15,
              .node_spacing = 110,
              .lakes = 0.3,
              .terraces = 1,
              .warmth = 0.5F,
              .rain = 0.36F,
              .rocks = {clay, clay, sandstone, sandstone, limestone, clay}};
    case Preset::volcanic:
      return {.land = 0.04,
              .continent_size = 1,
              .ranges = 0.4,
              .lakes = 0.5,
              .volcanoes = 1,
              .warmth = 0.16F,
              .rain = 0.8F,
              .lava_depth = 40,
              .rocks = {basalt, basalt, basalt, slate, stone, basalt}};
    default:
      return {.land = 0.01, .volcanoes = 0.03, .rocks = {stone, stone, stone, limestone, slate, sandstone}};
  }
}

Plan::Plan(Planet from, double true_cell_size)
    : planet(std::move(from)),
      style(Style::of(planet.preset)),
      insets(planet.additions ? planet.additions->insets : Insets()),
      dice{mix(planet.seed, std::uint64_t(planet.preset))},
      radius(planet.radius),
      // Both kinds get the same land, so the size that was asked for counts, unless the grid's is far from it.
      cell(true_cell_size > 1.25 * planet.cell_size ? true_cell_size : planet.cell_size),
      mountain(mountain_height_for(radius)),
      peak(planet.heightmap ? std::max(1.2 * planet.heightmap->highest(), 0.3 * mountain) : mountain),
      side(std::clamp(side_for(radius, std::max(style.node_spacing, 24 * cell)), 12, 165)),
      spacing(radius * std::numbers::pi / 2 / side) {
  const std::optional<Geography> own = planet.additions ? planet.additions->geography : std::nullopt;
  geography = own ? *own : geography_of(planet.preset);
}

double Plan::detail() const { return planet.heightmap ? planet.heightmap->placement().detail : 1; }

}  // namespace terrella::geographic
