#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "formats/toml_file.hpp"
#include "terrain/planet.hpp"

namespace terrella {

/// A planet as a user asks for it.
struct PlanetRequest {
  std::optional<std::filesystem::path> config;
  std::map<std::string_view, std::string> flags;  ///< By PlanetParameter::name. They win over the config file.
  std::optional<Planet> base;                     ///< Gives what is not asked for, the seed included.
  std::vector<std::string_view> server_keys;      ///< Also allowed in the config file, as is a [server] table.

  bool empty() const { return !config && flags.empty(); }
};

struct ChosenPlanet {
  Planet planet;
  bool seed_is_random = true;
};

/// Throws a UsageError that names the flag, or the file and line, at fault.
ChosenPlanet choose_planet(const PlanetRequest& request);

/// The entries of the config file that are for `server_keys`, which their keys index.
std::vector<TomlEntry> server_entries(const PlanetRequest& request);

/// The flag for a parameter, such as "--cell-size".
std::string flag_for(const PlanetParameter& parameter);

/// Short enough to type again.
std::uint64_t random_seed();

}  // namespace terrella
