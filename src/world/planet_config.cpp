#include "world/planet_config.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace terrella {
namespace {

std::vector<std::string_view> parameter_names() {
  std::vector<std::string_view> names;
  for (const PlanetParameter& parameter : planet_parameters()) names.push_back(parameter.name);
  return names;
}

std::vector<TomlEntry> read_config(const PlanetRequest& request, bool for_server) {
  if (!request.config) return {};
  std::vector<std::string_view> keys = parameter_names();
  const std::size_t first_for_server = keys.size();
  keys.insert(keys.end(), request.server_keys.begin(), request.server_keys.end());
  constexpr std::array<std::string_view, 3> tables = {"planet", "landscape", "server"};
  std::vector<TomlEntry> entries =
      read_toml(*request.config, keys, std::span(tables).first(request.server_keys.empty() ? 2 : 3));
  std::erase_if(entries, [&](const TomlEntry& entry) { return (entry.key >= first_for_server) != for_server; });
  for (TomlEntry& entry : entries) entry.key -= for_server ? first_for_server : 0;
  return entries;
}

}  // namespace

std::vector<TomlEntry> server_entries(const PlanetRequest& request) { return read_config(request, true); }

ChosenPlanet choose_planet(const PlanetRequest& request) {
  const std::span<const PlanetParameter> parameters = planet_parameters();
  const std::vector<std::string_view> names = parameter_names();
  std::vector<TomlEntry> entries = read_config(request, false);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto flag = request.flags.find(names[i]); flag != request.flags.end()) {
      entries.push_back({i, flag->second, flag_for(parameters[i])});
    }
  }

  ChosenPlanet chosen = {request.base.value_or(Planet()), !request.base};
  std::vector<std::string> sources(names.begin(), names.end());
  for (const auto& [key, value, where] : entries) {
    parameters[key].set(chosen.planet, where, value);
    sources[key] = where;
    chosen.seed_is_random = chosen.seed_is_random && names[key] != "seed";
  }
  validate(chosen.planet,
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
