#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "terrain/planet.hpp"

namespace terrella {

/// A planet as a user asks for it.
struct PlanetRequest {
  std::optional<std::filesystem::path> config;
  std::map<std::string_view, std::string> flags;  ///< By PlanetParameter::name. They win over the config file.

  bool empty() const { return !config && flags.empty(); }
};

struct ChosenPlanet {
  Planet planet;
  bool seed_is_random = true;
};

/// Throws a UsageError that names the flag, or the file and line, at fault.
ChosenPlanet choose_planet(const PlanetRequest& request);

/// The flag for a parameter, such as "--cell-size".
std::string flag_for(const PlanetParameter& parameter);

/// Short enough to type again.
std::uint64_t random_seed();

}  // namespace terrella
