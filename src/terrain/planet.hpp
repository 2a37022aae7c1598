#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace terrella {

enum class TerrainType : std::uint8_t { hex, smooth };
enum class Preset : std::uint8_t { earthlike, moon, desert, ball, empty };

/// Untouched terrain is never stored, so a released version's output never changes. Golden hashes pin it.
inline constexpr int generator_version = 1;

/// All that decides a planet's untouched terrain. Lengths are in metres.
struct Planet {
  static constexpr double min_radius = 32;
  static constexpr double max_radius = 10'000'000;
  static constexpr double min_cell_size = 0.25;
  static constexpr double max_cell_size = 1000;
  /// The radius must be at least this many cells.
  static constexpr double min_cells_per_radius = 8;

  TerrainType terrain = TerrainType::hex;
  Preset preset = Preset::earthlike;
  double radius = 3400;  ///< Of sea level. At 3400, the hex grid's cells are 1.000 m apart.
  double cell_size = 1;  ///< As asked for; TerrainKind::cell_size is what the grid allows.
  std::uint64_t seed = 0;

  double relief = 1;      ///< Multiplies the height of hills and mountains, from 0 to 2.
  double land = 0;        ///< From -1, nearly all sea, to 1, nearly all land.
  double caves = 1;       ///< Multiplies the width of caves, from 0 (none) to 2.
  double vegetation = 1;  ///< Multiplies the number of trees and boulders, from 0 to 2.

  /// Throws a UsageError that names the first value out of range, as `label` calls it if that is given.
  void validate(const std::function<std::string(std::string_view name)>& label = {}) const;
  /// Of the parameters, the same on every platform.
  std::uint64_t hash() const;

  bool operator==(const Planet&) const = default;
};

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
