#include "terrain/planet_record.hpp"

#include <fmt/core.h>

#include <terrella/core/error.hpp>

#include "core/text.hpp"

namespace terrella {

PlanetRecord record_of(const Planet& planet) {
  PlanetRecord record;
  for (const PlanetParameter& parameter : planet_parameters())
    record.values[std::string(parameter.name)] = parameter.get(planet);
  record.values["generator_version"] = std::to_string(generator_version);
  record.values["checksum"] = std::to_string(planet.hash());
  return record;
}

Planet planet_from(const PlanetRecord& record, const std::shared_ptr<const CustomLandscape>& /*landscape*/) {
  PlanetRecord::Values values = record.values;
  const std::string& generator = values["generator_version"];
  if (parse_number(generator) > generator_version)
    throw Error(fmt::format("is from a newer Terrella (generator version {}); upgrade to open it", generator));
  Planet planet;
  for (const PlanetParameter& parameter : planet_parameters())
    parameter.set(planet, parameter.name, values[std::string(parameter.name)]);
  validate(planet);
  if (values["checksum"] != std::to_string(planet.hash())) throw UsageError("they fail their checksum");
  return planet;
}

}  // namespace terrella
