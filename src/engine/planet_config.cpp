#include "engine/planet_config.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "formats/toml_file.hpp"

namespace terrella {

ChosenPlanet choose_planet(const PlanetRequest& request) {
  const std::span<const PlanetParameter> parameters = planet_parameters();
  std::vector<std::string_view> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &PlanetParameter::name);
  constexpr std::array<std::string_view, 2> tables = {"planet", "landscape"};
  std::vector<TomlEntry> entries =
      request.config ? read_toml(*request.config, names, tables) : std::vector<TomlEntry>();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto flag = request.flags.find(names[i]); flag != request.flags.end()) {
      entries.push_back({i, flag->second, flag_for(parameters[i])});
    }
  }

  ChosenPlanet chosen;
  std::vector<std::string> sources(names.begin(), names.end());
  for (const auto& [key, value, where] : entries) {
    parameters[key].set(chosen.planet, where, value);
    sources[key] = where;
    chosen.seed_is_random = chosen.seed_is_random && names[key] != "seed";
  }
  chosen.planet.validate(
      [&](std::string_view name) { return sources[std::size_t(std::ranges::find(names, name) - names.begin())]; });
  if (chosen.seed_is_random) chosen.planet.seed = random_seed();
  return chosen;
}

std::string flag_for(const PlanetParameter& parameter) {
  std::string flag = "--" + std::string(parameter.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::uint64_t random_seed() { return std::random_device()() % 1'000'000'000; }

}  // namespace terrella
