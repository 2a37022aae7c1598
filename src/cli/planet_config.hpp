#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "exchange/toml_file.hpp"
#include "generate/planet.hpp"

namespace terrella {

/// Something that a user can say about a planet, with a flag or in a config file.
struct PlanetOption {
  std::string_view name;  ///< In snake_case.
  std::string_view value_name;
  std::string_view help;
  bool repeats = false;
};

/// The planet's parameters, in their order, and then the options of its maps.
std::vector<PlanetOption> planet_option_list();

/// A planet as a user asks for it.
struct PlanetRequest {
  std::optional<std::filesystem::path> config;
  std::map<std::string_view, std::string> flags;  ///< By PlanetOption::name. They win over the config file.
  std::optional<Planet> base;                     ///< Gives what is not asked for, the seed included.
  std::vector<std::string_view> server_keys;      ///< Also allowed in the config file, as is a [server] table.
  std::function<void(const std::string&)> warn;   ///< Hears of what is doubtful in a heightmap.

  bool empty() const { return !config && flags.empty(); }
};

struct ChosenPlanet {
  Planet planet;
  bool seed_is_random = true;
};

/// Throws a UsageError that names the flag, or the file and line, at fault, and an Error if a heightmap
/// cannot be read.
ChosenPlanet choose_planet(const PlanetRequest& request);

/// The entries of the config file that are for `server_keys`, which their keys index.
std::vector<TomlEntry> server_entries(const PlanetRequest& request);

/// The flag for an option, such as "--cell-size".
std::string flag_for(std::string_view name);
inline std::string flag_for(const PlanetParameter& parameter) { return flag_for(parameter.name); }

/// Short enough to type again.
std::uint64_t random_seed();

}  // namespace terrella
