#include "terrain/planet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <terrella/core/error.hpp>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 2> terrain_names = {"hex", "smooth"};
constexpr std::array<std::string_view, 5> preset_names = {"earthlike", "moon", "desert", "ball", "void"};

}  // namespace

void Planet::validate() const {
  require_range("radius", radius, min_radius, max_radius);
  require_range("cell size", cell_size, min_cell_size, std::min(max_cell_size, radius / min_cells_per_radius));
  require_range("relief", relief, 0, 2);
  require_range("land", land, -1, 1);
  require_range("caves", caves, 0, 2);
  require_range("vegetation", vegetation, 0, 2);
}

std::uint64_t Planet::hash() const {
  std::uint64_t result = mix(mix(mix(generator_version, seed), std::uint64_t(terrain)), std::uint64_t(preset));
  for (const double value : {radius, cell_size, relief, land, caves, vegetation}) {
    result = mix(result, std::bit_cast<std::uint64_t>(value + 0.0));  // Adding zero turns -0 into 0.
  }
  return result;
}

std::string_view name_of(TerrainType terrain) { return terrain_names.at(std::size_t(terrain)); }
std::string_view name_of(Preset preset) { return preset_names.at(std::size_t(preset)); }

TerrainType parse_terrain(std::string_view what, std::string_view name) {
  return TerrainType(parse_choice(what, name, terrain_names));
}

Preset parse_preset(std::string_view what, std::string_view name) {
  return Preset(parse_choice(what, name, preset_names));
}

}  // namespace terrella
