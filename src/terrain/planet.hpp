#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <terrella/terrain/planet.hpp>

namespace terrella {

/// Untouched terrain is never stored, so a released version's output never changes. Golden hashes pin it.
inline constexpr int generator_version = 1;
/// Version 2 is version 1 with one more parameter: a heightmap's rows may lie on the poles.
inline constexpr int newest_generator_version = 2;
/// The oldest that can make a planet, so that older releases open all the worlds that they can.
int generator_version_of(const Planet& planet);

/// What the user calls a parameter, such as a flag or a line of a file.
using ParameterLabel = std::function<std::string(std::string_view name)>;

/// Throws a UsageError that names the first value out of range, as `label` calls it if that is given.
void validate(const Planet& planet, const ParameterLabel& label = {});

std::string_view name_of(TerrainType terrain);
std::string_view name_of(Preset preset);

/// A parameter as text. Flags, config files and world files all go through these.
struct PlanetParameter {
  std::string_view name;  ///< In snake_case.
  std::string_view value_name;
  std::string_view help;
  /// Names may be in any letter case. Throws a UsageError that starts with `what`; ranges are left to `validate`.
  void (*set)(Planet& planet, std::string_view what, std::string_view text);
  /// Text that `set` reads back exactly.
  std::string (*get)(const Planet& planet);
};

std::span<const PlanetParameter> planet_parameters();

}  // namespace terrella
