#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <terrella/terrain/planet.hpp>

namespace terrella {

/// What the user calls a parameter, such as a flag or a line of a file.
using ParameterLabel = std::function<std::string(std::string_view name)>;

/// Throws a UsageError that names the first value out of range, as `label` calls it if that is given.
void validate(const Planet& planet, const ParameterLabel& label = {});

/// The height of a typical mountain at `relief` 1, in metres.
double mountain_height_for(double radius);
bool has_sea(Preset preset);

/// A parameter as text. Flags, config files and world files all go through these.
struct PlanetParameter {
  std::string_view name;  ///< In snake_case.
  std::string_view value_name;
  std::string_view help;  ///< Without its default.
  /// Names may be in any letter case. Throws a UsageError that starts with `what`; ranges are left to `validate`.
  void (*set)(Planet& planet, std::string_view what, std::string_view text);
  /// Text that `set` reads back exactly.
  std::string (*get)(const Planet& planet);
};

std::span<const PlanetParameter> planet_parameters();

}  // namespace terrella
