#pragma once

#include <cstdint>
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

  double relief = 1;     ///< Multiplies the height of hills and mountains, from 0 to 2.
  double land = 0;       ///< From -1, nearly all sea, to 1, nearly all land.
  double caves = 1;      ///< Multiplies the width of caves, from 0 (none) to 2.
  double vegetation = 1; ///< Multiplies the number of trees and boulders, from 0 to 2.

  /// Throws a UsageError that names the first value out of range.
  void validate() const;
  /// Of the parameters, the same on every platform.
  std::uint64_t hash() const;

  bool operator==(const Planet&) const = default;
};

std::string_view name_of(TerrainType terrain);
std::string_view name_of(Preset preset);
/// These take any letter case, and throw a UsageError that starts with `what`.
TerrainType parse_terrain(std::string_view what, std::string_view name);
Preset parse_preset(std::string_view what, std::string_view name);

}  // namespace terrella
