#include "generate/catalogue.hpp"

#include <terrella/terrain/geography.hpp>

#include "generate/classic/classic_generator.hpp"
#include "generate/geographic/geographic_generator.hpp"
#include "generate/heightmap/heightmap.hpp"
#include "generate/pass_generator.hpp"

namespace terrella {
namespace {

GeneratorType classic_type(int version) {
  return {std::string(classic_generator), version, [](const Planet& planet, const Lattice& lattice, const auto&) {
            return std::make_unique<const ClassicGenerator>(Landscape(planet), lattice);
          }};
}

GeneratorType geographic_type() {
  return {"geographic", 2, [](const Planet& planet, const Lattice& lattice, const auto&) {
            return geographic::make_generator(planet, lattice);
          }};
}

// A released one is never removed.
std::vector<GeneratorType> built_in_generators() {
  return {classic_type(1), classic_type(2), classic_type(3), geographic_type()};
}

}  // namespace

GeneratorChoice generator_of(const Planet& planet) {
  if (planet.generator) return *planet.generator;
  if (has_geography(planet.preset)) return {geographic_type()};
  if (planet.additions) return {classic_type(3)};
  return {classic_type(planet.heightmap && planet.heightmap->has_rows_on_poles() ? 2 : 1)};
}

GeneratorCatalogue generators_of(const Planet& planet) {
  GeneratorCatalogue catalogue = {planet.landscape};
  if (!planet.generator) return catalogue;
  catalogue.types = planet.generator->earlier;
  catalogue.types.push_back(planet.generator->type);
  return catalogue;
}

std::optional<GeneratorType> GeneratorCatalogue::find(std::string_view name, int version) const {
  for (const std::vector<GeneratorType>& list : {built_in_generators(), types}) {
    for (const GeneratorType& type : list) {
      if (type.name == name && type.version == version) return type;
    }
  }
  if (!has_stand_ins || !name.starts_with(pass_prefix)) return std::nullopt;
  GeneratorType stand_in = pass_type({std::string(name.substr(pass_prefix.size())), 0, 0, [](const TerrainBatch&) {}});
  stand_in.is_stand_in = true;
  return stand_in.version == version ? std::optional(stand_in) : std::nullopt;
}

}  // namespace terrella
