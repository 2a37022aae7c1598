#include "generate/planet.hpp"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <terrella/core/error.hpp>
#include <terrella/core/wire.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "generate/additions.hpp"
#include "generate/catalogue.hpp"
#include "generate/heightmap/heightmap.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 2> terrain_names = {"hex", "smooth"};
constexpr std::array<std::string_view, 9> preset_names = {"earthlike",  "moon",    "desert",  "ball",    "void",
                                                          "continents", "islands", "canyons", "volcanic"};

template <double Planet::* Member>
constexpr PlanetParameter number(std::string_view name, std::string_view value_name, std::string_view help) {
  return {
      name, value_name, help,
      [](Planet& planet, std::string_view what, std::string_view text) { planet.*Member = require_number(what, text); },
      [](const Planet& planet) { return fmt::format("{}", planet.*Member); }};
}

void set_seed(Planet& planet, std::string_view what, std::string_view text) {
  if (absl::SimpleAtoi(plain_line(text), &planet.seed)) return;
  throw UsageError(fmt::format("{}: '{}' is not a whole number from 0 to {}", what, text, UINT64_MAX));
}

constexpr std::array parameters = {
    PlanetParameter{"terrain", "KIND", "hex or smooth",
                    [](Planet& planet, std::string_view what, std::string_view text) {
                      planet.terrain = TerrainType(parse_choice(what, text, terrain_names));
                    },
                    [](const Planet& planet) { return std::string(name_of(planet.terrain)); }},
    number<&Planet::radius>("radius", "M", "Sea level, from 32 to 10000000 metres"),
    number<&Planet::cell_size>("cell_size", "M", "Hex takes the nearest that its grid allows"),
    PlanetParameter{"seed", "N", "Any whole number", set_seed,
                    [](const Planet& planet) { return std::to_string(planet.seed); }},
    PlanetParameter{"preset", "NAME", "continents, islands, canyons, volcanic, earthlike, moon, desert, ball or void",
                    [](Planet& planet, std::string_view what, std::string_view text) {
                      planet.preset = Preset(parse_choice(what, text, preset_names));
                    },
                    [](const Planet& planet) { return std::string(name_of(planet.preset)); }},
    number<&Planet::relief>("relief", "F", "Height of hills and mountains, from 0 to 2"),
    number<&Planet::land>("land", "F", "From -1, nearly all sea, to 1, nearly all land"),
    number<&Planet::caves>("caves", "F", "Width of caves, from 0 (none) to 2"),
    number<&Planet::vegetation>("vegetation", "F", "Number of trees and boulders, from 0 to 2"),
};

void validate_custom(const CustomLandscape& landscape, double radius) {
  const std::string& name = landscape.name;
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; }))
    throw UsageError("a landscape needs a name of 1 to 64 printable ASCII characters");
  if (!landscape.surface) throw UsageError(fmt::format("the landscape '{}' has no surface function", name));
  const auto what = [&name](std::string_view field) { return fmt::format("the landscape '{}': {}", name, field); };
  require_range(what("lowest"), landscape.lowest, -Heightmap::deepest_share * radius,
                Heightmap::highest_share * radius);
  require_range(what("highest"), landscape.highest, landscape.lowest, Heightmap::highest_share * radius);
  require_range(what("max_slope"), landscape.max_slope, 0, 1000);
}

double radius_needed(double lowest, double highest) {
  return std::max(-lowest / Heightmap::deepest_share, highest / Heightmap::highest_share);
}

void require_room_for(const Heightmap& map, double radius) {
  const double needed = radius_needed(map.lowest(), map.highest());
  if (needed <= radius) return;
  throw UsageError(
      fmt::format("the heightmap runs from {:.6g} to {:.6g} m, which needs a radius of at least {:.8g} m, not {:.8g}; "
                  "give a larger radius, or another height scale and offset",
                  map.lowest(), map.highest(), std::ceil(needed), radius));
}

void validate_additions(const PlanetAdditions& additions, const Planet& planet) {
  if (additions.geography) require_geography(planet.preset);
  if (!additions.insets.empty() && planet.preset == Preset::empty)
    throw UsageError("the void preset has no ground to lay an inset on; choose another preset");
  for (const auto& inset : additions.insets.all()) {
    const double needed = radius_needed(inset->lowest(), inset->highest());
    if (needed <= planet.radius) continue;
    throw UsageError(
        fmt::format("an inset runs from {:.6g} to {:.6g} m, which needs a radius of at least {:.8g} m, not {:.8g}; "
                    "for its real size, give Earth's radius, 6371000",
                    inset->lowest(), inset->highest(), std::ceil(needed), planet.radius));
  }
}

}  // namespace

// Mountains take a fifth of an asteroid's radius, then grow with the square root, to 8 km on Earth.
double mountain_height_for(double radius) {
  return 1 / (1 / (0.2 * radius) + 1 / (9 * std::sqrt(radius)) + 1 / 12'500.0);
}

bool has_sea(Preset preset) { return preset == Preset::earthlike || has_geography(preset); }

void validate(const Planet& planet, const ParameterLabel& label) {
  const auto require = [&label](std::string_view name, double value, double low, double high) {
    require_range(label ? label(name) : std::string(name), value, low, high);
  };
  require("radius", planet.radius, Planet::min_radius, Planet::max_radius);
  require("cell_size", planet.cell_size, Planet::min_cell_size,
          std::min(Planet::max_cell_size, planet.radius / Planet::min_cells_per_radius));
  require("relief", planet.relief, 0, 2);
  require("land", planet.land, -1, 1);
  require("caves", planet.caves, 0, 2);
  require("vegetation", planet.vegetation, 0, 2);
  if (planet.landscape && planet.heightmap)
    throw UsageError("a planet may have a heightmap or a landscape of its own, but not both");
  if ((planet.landscape || planet.heightmap) && planet.preset == Preset::empty)
    throw UsageError("the void preset has no ground to shape with a heightmap or a landscape; choose another preset");
  if (planet.landscape && has_geography(planet.preset))
    throw UsageError(fmt::format("a landscape takes the place of all that the preset {} would make; choose earthlike",
                                 name_of(planet.preset)));
  if (planet.additions) validate_additions(*planet.additions, planet);
  if (planet.landscape) validate_custom(*planet.landscape, planet.radius);
  if (planet.heightmap) require_room_for(*planet.heightmap, planet.radius);
}

std::uint64_t Planet::hash() const {
  // Released worlds store this hash, so whatever is added to it must add nothing to theirs.
  std::uint64_t result = mix(mix(mix(1, seed), std::uint64_t(terrain)), std::uint64_t(preset));
  const auto take_in = [&result](std::initializer_list<double> values) {
    // Adding zero turns -0 into 0.
    for (const double value : values) result = mix(result, std::bit_cast<std::uint64_t>(value + 0.0));
  };
  take_in({radius, cell_size, relief, land, caves, vegetation});
  if (landscape) {
    for (const char letter : landscape->name) result = mix(result, std::uint8_t(letter));
    take_in({landscape->lowest, landscape->highest, landscape->max_slope});
  }
  if (heightmap) result = mix(result, heightmap->hash());
  if (additions) result = mix(result, additions->hash());
  if (generator) {
    const auto& [type, own_parameters, earlier] = *generator;
    const std::vector<std::pair<std::string, std::string>> listed(own_parameters.begin(), own_parameters.end());
    result = hash_bytes(mix(result, std::uint64_t(type.version)), to_bytes(listed, to_bytes(type.name)));
  }
  return result;
}

std::string_view name_of(TerrainType terrain) { return terrain_names.at(std::size_t(terrain)); }
std::string_view name_of(Preset preset) { return preset_names.at(std::size_t(preset)); }

std::span<const PlanetParameter> planet_parameters() { return parameters; }

}  // namespace terrella
