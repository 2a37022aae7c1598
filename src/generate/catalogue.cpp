#include "generate/catalogue.hpp"

#include "generate/classic/classic_generator.hpp"
#include "generate/heightmap/heightmap.hpp"

namespace terrella {
namespace {

GeneratorType classic_type(int version) {
  return {std::string(classic_generator), version, [](const Planet& planet, const Lattice& lattice, const auto&) {
            return std::make_unique<const ClassicGenerator>(Landscape(planet), lattice);
          }};
}

// A released one is never removed.
std::vector<GeneratorType> built_in_generators() { return {classic_type(1), classic_type(2)}; }

}  // namespace

GeneratorChoice generator_of(const Planet& planet) {
  if (planet.generator) return *planet.generator;
  return {classic_type(planet.heightmap && planet.heightmap->has_rows_on_poles() ? 2 : 1)};
}

GeneratorCatalogue generators_of(const Planet& planet) {
  GeneratorCatalogue catalogue = {planet.landscape};
  if (planet.generator) catalogue.types.push_back(planet.generator->type);
  return catalogue;
}

std::optional<GeneratorType> GeneratorCatalogue::find(std::string_view name, int version) const {
  for (const std::vector<GeneratorType>& list : {built_in_generators(), types}) {
    for (const GeneratorType& type : list) {
      if (type.name == name && type.version == version) return type;
    }
  }
  return std::nullopt;
}

}  // namespace terrella
