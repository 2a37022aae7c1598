#include "generate/planet_record.hpp"

#include <fmt/format.h>

#include <climits>
#include <terrella/core/error.hpp>

#include "base/text.hpp"
#include "generate/additions.hpp"
#include "generate/heightmap/heightmap.hpp"

namespace terrella {
namespace {

constexpr std::array<std::pair<const char*, double CustomLandscape::*>, 3> landscape_bounds = {
    {{"landscape_lowest", &CustomLandscape::lowest},
     {"landscape_highest", &CustomLandscape::highest},
     {"landscape_max_slope", &CustomLandscape::max_slope}}};

std::shared_ptr<const Heightmap> heightmap_in(PlanetRecord::Values& values, const Heightmap::Packed& packed) {
  MapPlacement placement;
  for (const auto& [name, member] : placement_fields)
    placement.*member = require_number(name, values[std::string(name)]);
  if (!packed) throw UsageError("the heightmap is missing");
  std::optional<HeightGrid> grid = unpack_heights(*packed);
  if (!grid) throw UsageError("the heightmap is damaged");
  grid->rows_on_poles = values["heightmap_rows"] == "on_poles" && grid->height > 1;
  auto map = std::make_shared<const Heightmap>(std::move(*grid), placement, packed);
  if (values["heightmap"] != std::to_string(map->hash())) throw UsageError("the heightmap fails its checksum");
  return map;
}

Surface stand_in_surface(const Vec3& /*direction*/) { return {}; }

// The stored name and bounds, with a flat surface: enough to tell a corrupt record from a missing landscape.
std::shared_ptr<const CustomLandscape> landscape_in(PlanetRecord::Values& values) {
  CustomLandscape named = {.name = values["landscape"], .surface = stand_in_surface};
  for (const auto& [name, member] : landscape_bounds) named.*member = require_number(name, values[name]);
  return std::make_shared<const CustomLandscape>(std::move(named));
}

void require_same_landscape(const CustomLandscape& wanted, const CustomLandscape* own) {
  if (own == nullptr || own->name != wanted.name) {
    throw Error(fmt::format("needs the landscape '{}', and this program has {}; open it with the game that made it",
                            wanted.name, own == nullptr ? "none of its own" : "'" + own->name + "'"));
  }
  for (const auto& [name, member] : landscape_bounds) {
    if (own->*member == wanted.*member) continue;
    throw Error(fmt::format("was made with another version of the landscape '{}': its {} is {}, and this program's {}",
                            wanted.name, name, wanted.*member, own->*member));
  }
}

constexpr std::string_view parameter_prefix = "generator.";

// This comes before all else is read, since a newer generator may give the other rows new meanings.
GeneratorChoice generator_in(PlanetRecord::Values& values, const GeneratorCatalogue& catalogue) {
  const std::string name = values.contains("generator") ? values["generator"] : std::string(classic_generator);
  const int version = require_integer("generator_version", values["generator_version"], 1, INT_MAX);
  const std::optional<GeneratorType> type = catalogue.find(name, version);
  if (!type && name == classic_generator)
    throw Error(fmt::format("is from a newer Terrella (generator version {}); upgrade to open it", version));
  if (!type) {
    throw Error(
        fmt::format("is from a newer Terrella, or from another game (generator '{}', version {}); upgrade, or open it "
                    "with that game",
                    clipped(name, 64), version));
  }
  GeneratorChoice choice = {*type};
  for (const auto& [row, value] : values) {
    if (row.starts_with(parameter_prefix)) choice.parameters[row.substr(parameter_prefix.size())] = value;
  }
  return choice;
}

}  // namespace

PlanetRecord record_of(const Planet& planet) {
  PlanetRecord record;
  for (const PlanetParameter& parameter : planet_parameters())
    record.values[std::string(parameter.name)] = parameter.get(planet);
  if (const auto& landscape = planet.landscape) {
    record.values["landscape"] = landscape->name;
    for (const auto& [name, member] : landscape_bounds) record.values[name] = fmt::format("{}", *landscape.*member);
  }
  if (const auto& map = planet.heightmap) {
    record.values["heightmap"] = std::to_string(map->hash());
    for (const auto& [name, member] : placement_fields)
      record.values[std::string(name)] = fmt::format("{}", map->placement().*member);
    if (map->has_rows_on_poles()) record.values["heightmap_rows"] = "on_poles";
    record.attachment = map->packed();
  }
  if (planet.additions) {
    record.values["additions"] = std::to_string(planet.additions->hash());
    record.attachment =
        std::make_shared<const Bytes>(planet.additions->pack(record.attachment ? *record.attachment : Bytes()));
  }
  const auto [type, own_parameters, earlier] = generator_of(planet);
  if (planet.generator || type.name != classic_generator) record.values["generator"] = type.name;
  record.values["generator_version"] = std::to_string(type.version);
  for (const auto& [name, value] : own_parameters) record.values[std::string(parameter_prefix) + name] = value;
  record.values["checksum"] = std::to_string(planet.hash());
  return record;
}

bool is_stand_in(const Planet& planet) {
  const auto* surface = planet.landscape ? planet.landscape->surface.target<decltype(&stand_in_surface)>() : nullptr;
  return (surface != nullptr && *surface == stand_in_surface) ||
         (planet.generator && planet.generator->type.is_stand_in);
}

Planet planet_from(const PlanetRecord& record, const GeneratorCatalogue& catalogue) {
  PlanetRecord::Values values = record.values;
  const GeneratorChoice generator = generator_in(values, catalogue);
  Planet planet;
  for (const PlanetParameter& parameter : planet_parameters())
    parameter.set(planet, parameter.name, values[std::string(parameter.name)]);
  if (values.contains("generator") &&
      !(has_geography(planet.preset) && generator.type.name == generator_of(planet).type.name))
    planet.generator = std::make_shared<const GeneratorChoice>(generator);
  if (values.contains("landscape")) planet.landscape = landscape_in(values);
  Heightmap::Packed map = record.attachment;
  if (values.contains("additions")) {
    if (!map) throw UsageError("its insets or its geography are missing");
    Bytes inner;
    planet.additions = std::make_shared<const PlanetAdditions>(PlanetAdditions::unpack(*map, inner));
    map = std::make_shared<const Bytes>(std::move(inner));
  }
  if (values.contains("heightmap")) planet.heightmap = heightmap_in(values, map);
  validate(planet);
  if (values["checksum"] != std::to_string(planet.hash()) ||
      generator.type.version != generator_of(planet).type.version)
    throw UsageError("they fail their checksum");
  if (planet.landscape && !catalogue.has_stand_ins) {
    require_same_landscape(*planet.landscape, catalogue.landscape.get());
    planet.landscape = catalogue.landscape;
  }
  return planet;
}

}  // namespace terrella
